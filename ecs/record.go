package ecs

// Record is one value of a schema: a component of an entity, a copy of one, or a
// command's parameters. It is a handle; Clone copies the value. Its methods take
// fields of its own schema, and panic on any other.
type Record struct {
	schema *Schema
	row    address
}

// Valid reports whether the record refers to a value. The zero Record does not.
func (r Record) Valid() bool { return r.schema != nil }

// Schema returns the record's schema.
func (r Record) Schema() *Schema { return r.schema }

func (r Record) cell(f *Field) address {
	if f.schema != r.schema {
		panic("ecs: the field belongs to another schema")
	}
	return advance(r.row, f.offset)
}

// Get returns a field's value as the Go type of its Kind, but an enum as its
// string. A list is a copy. A reference is returned even if its target is gone.
func (r Record) Get(f *Field) any {
	switch value := f.ops().load(r.cell(f)).(type) {
	case uint8:
		return nameOf(f.Values, value)
	case []uint8:
		names := make([]string, len(value))
		for i, choice := range value {
			names[i] = nameOf(f.Values, choice)
		}
		return names
	default:
		return value
	}
}

// Fields returns the value of every field, as Get does.
func (r Record) Fields() Fields {
	fields := make(Fields, len(r.schema.fields))
	for _, f := range r.schema.fields {
		fields[f.Name] = r.Get(f)
	}
	return fields
}

// Set stores a value: any Go number that fits, a bool, a string, an enum's
// string, an Entity or nil, or any slice of these, which is copied. After an
// error nothing has changed.
func (r Record) Set(f *Field, value any) error { return f.set(r.cell(f), value) }

// Number returns an int, float or double field without allocating. For any other
// field it returns false.
func (r Record) Number(f *Field) (float64, bool) {
	switch cell := r.cell(f); {
	case f.List:
	case f.Kind == Float:
		return float64(*(*float32)(cell)), true
	case f.Kind == Int:
		return float64(*(*int32)(cell)), true
	case f.Kind == Double:
		return *(*float64)(cell), true
	}
	return 0, false
}

// SetNumber is Set for a number, without allocating.
func (r Record) SetNumber(f *Field, n float64) error {
	switch cell := r.cell(f); {
	case !f.List && f.Kind == Float:
		*(*float32)(cell) = float32(n)
	case !f.List && f.Kind == Double:
		*(*float64)(cell) = n
	case !f.List && f.Kind == Int && float64(int32(n)) == n:
		*(*int32)(cell) = int32(n)
	default:
		return r.Set(f, n)
	}
	return nil
}

// Clone returns a deep copy of r. The copy is stored outside any table, so edits to the world do not invalidate it.
func (r Record) Clone() Record {
	clone := Record{r.schema, r.schema.allocate(1)}
	r.schema.cloneRow(clone.row, r.row)
	return clone
}

// cloneRow copies a row, and gives the copy lists of its own.
func (s *Schema) cloneRow(dst, src address) {
	s.copyRow(dst, src)
	s.detachLists(dst)
}

func (s *Schema) detachLists(row address) {
	for _, f := range s.lists {
		f.ops().detach(advance(row, f.offset))
	}
}

// copyFields copies the fields of the row src into dst. It reuses the arrays of dst's lists, so dst must not
// share them with another row.
func (s *Schema) copyFields(dst, src address) {
	if s.pointers == nil {
		s.copyRow(dst, src)
		return
	}
	for _, f := range s.fields {
		f.ops().assign(advance(dst, f.offset), advance(src, f.offset))
	}
}

func (s *Schema) rowsEqual(a, b address) bool {
	for _, f := range s.fields {
		if !f.equal(advance(a, f.offset), advance(b, f.offset)) {
			return false
		}
	}
	return true
}
