package ecs

// This file builds a Patch field by field, for bindings that have no map of Fields.

// EmptyPatch returns a patch that only adds c, until Set gives it values.
func (c *Component) EmptyPatch() Patch { return Patch{component: c} }

// Reset makes p an empty patch of c. It reuses the memory of p, and so spoils any copy of p.
func (p *Patch) Reset(c *Component) {
	for i := range p.values {
		p.values[i].value = nil
	}
	p.component, p.whole, p.values = c, nil, p.values[:0]
}

// Set checks a value as Record.Set does, and adds it to the patch. The field must be one of the patch's component.
func (p *Patch) Set(f *Field, value any) error {
	stored, err := f.convert(value)
	if err != nil {
		return f.wrapError(err)
	}
	p.add(assignment{field: f, value: stored})
	return nil
}

// SetNumber is Set for a number, and is quicker.
func (p *Patch) SetNumber(f *Field, n float64) error {
	if fits := f.Kind == Float || f.Kind == Double || f.Kind == Int && float64(int32(n)) == n; f.List || !fits {
		return p.Set(f, n)
	}
	p.add(assignment{field: f, number: n})
	return nil
}

func (p *Patch) add(a assignment) {
	if p.values == nil {
		const usualFields = 4
		p.values = make([]assignment, 0, min(len(a.field.schema.fields), usualFields))
	}
	p.values = append(p.values, a)
}

// FindField returns the field with this name, or nil.
func (s *Schema) FindField(name string) *Field {
	const fewFields = 8 // Up to this many, comparing names is quicker than hashing.
	if len(s.fields) > fewFields {
		return s.byName[name]
	}
	for _, f := range s.fields {
		if len(f.Name) == len(name) && f.Name[0] == name[0] && (len(name) == 1 || f.Name == name) { // The call in == is slow.
			return f
		}
	}
	return nil
}
