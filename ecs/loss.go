package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// CheckRedefine returns what Redefine would, and an error for each field that
// would lose an entity's value: by being dropped while it holds more than its default,
// or by a type or enum values that cannot hold it exactly. It changes nothing.
func (w *World) CheckRedefine(schema *Schema) error {
	c, err := w.Component(schema.name)
	if err != nil || c.schema.Equal(schema) {
		return err
	}
	if c.schema.fromStruct {
		if _, err := schema.bind(c.schema.typ); err != nil {
			return err
		}
	}
	var rows heldRows
	for _, table := range w.holders(c).matching() {
		rows = append(rows, heldColumn{c.column(table.id), table.entities})
	}
	var errs []error
	for _, was := range c.schema.fields {
		errs = append(errs, rows.checkField(was, schema.byName[was.Name]))
	}
	return errors.Join(errs...)
}

func (w *World) holders(c *Component) *Query { return w.Query(Filter{With: []*Component{c}}) }

// heldRows are all of one component's values, in a world or in a saved state.
type heldRows []heldColumn

type heldColumn struct {
	*column
	entities []Entity
}

func (h heldRows) all(yield func(Entity, Record) bool) {
	for _, c := range h {
		for row, e := range c.entities {
			if !yield(e, c.record(row)) {
				return
			}
		}
	}
}

// checkField returns an error if data in the field was does not survive as f, which is
// nil for a field that is gone.
func (h heldRows) checkField(was, f *Field) error {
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

// checkGone returns an error if any of the fields holds more than its default. Without
// fields, to have the component is the data.
func (h heldRows) checkGone(name string, fields ...*Field) error {
	losers, first := 0, None
	for e, record := range h.all {
		isSet := func(f *Field) bool { return !f.equal(record.cell(f), record.schema.defaults.cell(f)) }
		if len(fields) == 0 || slices.ContainsFunc(fields, isSet) {
			losers, first = losers+1, cmp.Or(first, e)
		}
	}
	if losers == 0 {
		return nil
	}
	return fmt.Errorf("%s is no longer declared, and would be lost on %s", name, describeHolders(losers, first))
}

func describeHolders(n int, one Entity) string {
	if n > 1 {
		return fmt.Sprintf("%d entities, such as entity %d", n, one)
	}
	return fmt.Sprint("entity ", one)
}

// holdsAllOf reports whether there is no need to look at the values.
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
		return fmt.Errorf("%s.%s of entity %d would be lost as %s: %w", f.schema.name, f.Name, e, f.Type(), err)
	}
	return nil
}

// checkExact finds the numbers that a conversion has rounded.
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
