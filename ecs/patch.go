package ecs

import (
	"errors"
	"maps"
	"reflect"
	"slices"
)

// Fields holds values by field name, in any form that Record.Set accepts.
type Fields = map[string]any

// Patch is a component with checked values for some of its fields. Applied to an
// entity, it adds the component if that is missing, and sets those fields.
type Patch struct {
	component *Component
	whole     address // a Go struct that replaces the value, or nil
	values    []assignment
}

type assignment struct {
	field  *Field
	value  any     // as the field stores it, or nil
	number float64 // stands in for a nil value, which saves an allocation; the field can hold this number
}

// storeIn writes to a record of the field's own schema.
func (a *assignment) storeIn(r Record) {
	if a.value == nil {
		_ = r.SetNumber(a.field, a.number)
	} else {
		a.field.ops().store(r.cell(a.field), a.value)
	}
}

// Patch validates values for some fields of c, and returns them as a Patch. A patch without values only adds c.
func (c *Component) Patch(fields Fields) (Patch, error) {
	p := Patch{component: c}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f, err := c.schema.Field(name)
		if err != nil {
			return Patch{}, err
		}
		value, err := f.convert(fields[name])
		if err != nil {
			return Patch{}, f.wrapError(err)
		}
		p.values = append(p.values, assignment{field: f, value: value})
	}
	return p, nil
}

// Sets reports whether the patch has a value for the field with this name.
func (p Patch) Sets(field string) bool {
	return slices.ContainsFunc(p.values, func(a assignment) bool { return a.field.Name == field })
}

// patches converts the arguments of Spawn, Add and NewTemplate to patches. Each argument is a Patch or a Go
// component struct.
func (w *World) patches(values []any) ([]Patch, error) {
	if w.frozen {
		return nil, ErrFrozen
	}
	patches := make([]Patch, len(values))
	for i, value := range values {
		if p, isPatch := value.(Patch); isPatch {
			if c := p.component; c == nil || c.id >= len(w.components) || w.components[c.id] != c {
				return nil, errors.New("the patch was not made by a component of this world")
			}
			patches[i] = p
			continue
		}
		c, err := w.register(reflect.TypeOf(value))
		if err != nil {
			return nil, err
		}
		whole := c.schema.rowOf(value)
		if w.loops > 0 && c.schema.lists != nil { // the caller may reuse its slices before the edit applies
			whole = Record{c.schema, whole}.Clone().row
		}
		patches[i] = Patch{component: c, whole: whole}
	}
	return patches, nil
}

func (p Patch) writeTo(r Record) {
	if p.whole != nil {
		r.schema.cloneRow(r.row, p.whole)
	}
	for _, a := range p.values {
		if a.field.schema == r.schema {
			a.storeIn(r)
		} else if f := r.schema.fieldOnceNamed(a.field.Name); f != nil { // the schema has been replaced
			old := a.field.schema.New()
			a.storeIn(old)
			r.carryField(f, old, a.field)
		}
	}
}
