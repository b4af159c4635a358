package ecs

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// CheckRedefine returns what Redefine would, and an error for each field that
// would lose an entity's value: by being dropped, or by a type or enum values that
// cannot hold it exactly. It changes nothing.
func (w plumbing) CheckRedefine(schema *Schema) error {
	c, err := w.Component(schema.name)
	if err != nil || c.schema.Equal(schema) {
		return err
	}
	if c.schema.fromStruct {
		if _, err := schema.bind(c.schema.typ); err != nil {
			return err
		}
	}
	var errs []error
	holders := w.holders(c)
	for _, was := range c.schema.fields {
		switch f := schema.byName[was.Name]; {
		case f == nil && holders.Count() > 0:
			errs = append(errs, errFieldGone(was, holders.Count(), holders.First()))
		case f != nil && !f.holdsAllOf(was):
			errs = append(errs, firstLoss(holders, c, was, f))
		}
	}
	return errors.Join(errs...)
}

func (w *World) holders(c *Component) *Query { return w.Query(Filter{With: []*Component{c}}) }

func errFieldGone(was *Field, holders int, one Entity) error {
	return fmt.Errorf("%s.%s is no longer declared, and would be lost on %s", was.schema.name, was.Name, describeHolders(holders, one))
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

// firstLoss looks for a value of the field was that does not survive as f.
func firstLoss(holders *Query, c *Component, was, f *Field) error {
	for _, table := range holders.matching() {
		for row, e := range table.entities {
			if err := f.checkHolds(e, table.Record(c, row).Get(was)); err != nil {
				return err
			}
		}
	}
	return nil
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
