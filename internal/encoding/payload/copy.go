package payload

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/tickwire/tickwire/ecs"
)

// Limits on one value.
const (
	MaxDepth = 32
	MaxBytes = 1 << 20 // Every value counts as valueBytes, and a string also counts its length.
)

const valueBytes = 8

// Copy turns Go numbers, strings, slices and maps of any type into a payload
// value that shares nothing with them.
func Copy(value any) (any, error) {
	c := copier{room: MaxBytes}
	return c.copy(reflect.ValueOf(value), 0)
}

// CopyOfAnySize is like Copy but ignores MaxBytes. Use it for data that another limit bounds.
func CopyOfAnySize(value any) (any, error) {
	c := copier{room: math.MaxInt}
	return c.copy(reflect.ValueOf(value), 0)
}

// Adopt is like Copy for a value that nobody else refers to. If that is a payload value already, it is not copied.
func Adopt(value any) (any, error) {
	if c := (copier{room: MaxBytes}); c.accepts(value, 0) {
		return value, nil
	}
	return Copy(value)
}

type copier struct{ room int }

// accepts reports whether a value is within the limits, and equals its copy. It says no to a map[any]any, which is rare.
func (c *copier) accepts(value any, depth int) bool {
	ok := true
	switch value := value.(type) {
	case nil, bool, float64:
	case string:
		c.room -= len(value)
	case ecs.Entity:
		ok = value != ecs.None
	case []any:
		ok = value != nil && depth < MaxDepth
		for _, item := range value {
			ok = ok && c.accepts(item, depth+1)
		}
	case map[string]any:
		ok = value != nil && depth < MaxDepth
		for key, item := range value {
			c.room -= valueBytes + len(key)
			ok = ok && c.accepts(item, depth+1)
		}
	default:
		return false
	}
	c.room -= valueBytes
	return ok && c.room >= 0
}

func (c *copier) copy(v reflect.Value, depth int) (any, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if c.room -= valueBytes; v.Kind() == reflect.String {
		c.room -= v.Len()
	}
	switch kind := v.Kind(); {
	case c.room < 0:
		return nil, fmt.Errorf("the data is larger than %d bytes", MaxBytes)
	case !v.IsValid():
		return nil, nil
	case v.Type() == reflect.TypeFor[ecs.Entity]():
		if v.IsZero() {
			return nil, nil
		}
		return v.Interface(), nil
	case kind == reflect.Bool:
		return v.Bool(), nil
	case kind == reflect.String:
		return v.String(), nil
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return v.Convert(reflect.TypeFor[float64]()).Interface(), nil
	case depth == MaxDepth:
		return nil, fmt.Errorf("the data is nested more than %d deep, or contains itself", MaxDepth)
	case kind == reflect.Slice || kind == reflect.Array:
		return c.copyList(v, depth+1)
	case kind == reflect.Map:
		return c.copyMap(v, depth+1)
	}
	return nil, fmt.Errorf("the data holds a %v; use numbers, strings, bools, entities, slices and maps", v.Type())
}

func (c *copier) copyList(v reflect.Value, depth int) (any, error) {
	list := make([]any, v.Len())
	for i := range list {
		var err error
		if list[i], err = c.copy(v.Index(i), depth); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (c *copier) copyMap(v reflect.Value, depth int) (any, error) {
	table := make(map[any]any, v.Len())
	for k, item := range v.Seq2() {
		key, err := c.copy(k, depth)
		if err != nil {
			return nil, err
		}
		if !IsKey(key) {
			return nil, errors.New("the data has a key that is not a string, a number or a bool")
		}
		if table[key], err = c.copy(item, depth); err != nil {
			return nil, err
		}
	}
	return Narrow(table), nil
}

// IsKey reports whether a payload value may be a key of a map.
func IsKey(key any) bool {
	switch key := key.(type) {
	case string, bool:
		return true
	case float64:
		return !math.IsNaN(key)
	}
	return false
}

// Narrow converts a table to a map[string]any if all its keys are strings, and otherwise
// returns it unchanged.
func Narrow(table map[any]any) any {
	named := make(map[string]any, len(table))
	for key, item := range table {
		name, isString := key.(string)
		if !isString {
			return table
		}
		named[name] = item
	}
	return named
}
