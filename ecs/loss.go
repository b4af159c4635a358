package ecs

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
)

func (w *World) holders(c *Component) *Query { return w.Query(Filter{With: []*Component{c}}) }

// componentRows holds all the values of one component, in a world, a saved state or a profile.
type componentRows []entityColumn

type entityColumn struct {
	*column
	entities []Entity
}

func (h componentRows) all(yield func(Entity, Record) bool) {
	for _, c := range h {
		for row, e := range c.entities {
			if !yield(e, c.record(row)) {
				return
			}
		}
	}
}

// any reports whether there is a row.
func (h componentRows) any() bool {
	return slices.ContainsFunc(h, func(c entityColumn) bool { return len(c.entities) > 0 })
}

// checkField returns an error if converting the old field (was) to the new field (f) would lose a value. f is
// nil if the field has been dropped.
func (h componentRows) checkField(was, f *Field) error {
	if f == nil {
		return h.checkGone(was.schema.name+"."+was.Name, was)
	}
	if f.holdsAllOf(was) {
		return nil
	}
	for e, record := range h.all {
		if err := f.checkHolds(e, record.Get(was)); err != nil {
			return err
		}
	}
	return nil
}

// checkGone returns an error if any of the dropped fields holds a value other than its
// default. If no fields are given, as for a tag, any entity that has the component counts as a
// loss.
func (h componentRows) checkGone(name string, fields ...*Field) error {
	return h.checkUnused(name+" is no longer declared", fields...)
}

// checkUnused is checkGone with any cause.
func (h componentRows) checkUnused(cause string, fields ...*Field) error {
	affected, first := 0, None
	for e, record := range h.all {
		isSet := func(f *Field) bool { return !f.equal(record.cell(f), record.schema.defaults.cell(f)) }
		if len(fields) == 0 || slices.ContainsFunc(fields, isSet) {
			affected, first = affected+1, cmp.Or(first, e)
		}
	}
	switch {
	case affected == 0:
		return nil
	case first == None:
		return fmt.Errorf("%s, and would be lost", cause)
	}
	return fmt.Errorf("%s, and would be lost on %s", cause, describeHolders(affected, first))
}

// ofEntity names a component or a field of an entity. The values of a profile belong to no entity.
func ofEntity(name string, e Entity) string {
	if e == None {
		return name
	}
	return fmt.Sprintf("%s of entity %d", name, e)
}

func describeHolders(n int, one Entity) string {
	if n > 1 {
		return fmt.Sprintf("%d entities, such as entity %d", n, one)
	}
	return fmt.Sprint("entity ", one)
}

// holdsAllOf reports whether f can hold every value that the old field (was) can hold.
func (f *Field) holdsAllOf(was *Field) bool {
	isMissing := func(value string) bool { return !slices.Contains(f.Values, value) }
	return f.storage == was.storage && !slices.ContainsFunc(was.Values, isMissing)
}

// checkHolds returns an error if the field cannot hold an entity's value exactly.
func (f *Field) checkHolds(e Entity, value any) error {
	stored, err := f.convert(value)
	if err == nil {
		err = checkExact(reflect.ValueOf(value), reflect.ValueOf(stored))
	}
	if err != nil {
		return fmt.Errorf("%s would be lost as %s: %w", ofEntity(f.schema.name+"."+f.Name, e), f.Type(), err)
	}
	return nil
}

// checkExact returns an error if converting value to stored has rounded a number.
func checkExact(value, stored reflect.Value) error {
	if value.Kind() == reflect.Slice {
		for i := range value.Len() {
			if err := checkExact(value.Index(i), stored.Index(i)); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return nil
	}
	before, isNumber := asNumber(value.Interface())
	if after, _ := asNumber(stored.Interface()); isNumber && before != after && !math.IsNaN(before) {
		return fmt.Errorf("%v would be rounded to %v", value, after)
	}
	return nil
}
