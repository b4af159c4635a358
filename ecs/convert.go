package ecs

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// convert checks a loosely typed value, and returns it as the field stores it.
// A list is always a fresh slice.
func (f *Field) convert(value any) (any, error) {
	if !f.List {
		return f.convertItem(value)
	}
	items := reflect.ValueOf(value)
	if items.Kind() == reflect.Map && items.Len() == 0 { // An empty Lua table arrives as an empty map.
		return reflect.Zero(f.storage).Interface(), nil
	}
	if items.Kind() != reflect.Slice && items.Kind() != reflect.Array {
		return nil, mismatch("a list of "+f.Kind.String(), value)
	}
	if items.Len() > MaxListItems {
		return nil, fmt.Errorf("a list holds at most %d items, not %d", MaxListItems, items.Len())
	}
	list := reflect.MakeSlice(f.storage, items.Len(), items.Len())
	for i := range items.Len() {
		item, err := f.convertItem(items.Index(i).Interface())
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		list.Index(i).Set(reflect.ValueOf(item))
	}
	if texts, ok := list.Interface().([]string); ok {
		return texts, checkTextBytes(countText(texts))
	}
	return list.Interface(), nil
}

// set stores a loosely typed value in a cell. After an error nothing has changed.
func (f *Field) set(cell address, value any) error {
	stored, err := f.convert(value)
	if err != nil {
		return f.wrapError(err)
	}
	f.ops().store(cell, stored)
	return nil
}

// checkTextBytes returns an error if a list of strings with this much text exceeds
// MaxListBytes.
func checkTextBytes(total int) error {
	if total > MaxListBytes {
		return fmt.Errorf("a list holds at most %d bytes, not %d", MaxListBytes, total)
	}
	return nil
}

func (f *Field) convertItem(value any) (any, error) {
	switch f.Kind {
	case Bool:
		if _, ok := value.(bool); !ok {
			return nil, mismatch("true or false", value)
		}
	case String:
		text, ok := value.(string)
		if !ok {
			return nil, mismatch("a string", value)
		}
		if len(text) > MaxStringBytes {
			return nil, fmt.Errorf("a string holds at most %d bytes, not %d", MaxStringBytes, len(text))
		}
	case Ref:
		if value == nil {
			return None, nil
		}
		if _, ok := value.(Entity); !ok {
			return nil, mismatch("an entity", value)
		}
	case Enum:
		return f.convertChoice(value)
	default:
		return f.convertNumber(value)
	}
	return value, nil
}

func (f *Field) convertChoice(value any) (any, error) {
	text, isText := value.(string)
	if i := slices.Index(f.Values, text); isText && i >= 0 {
		return uint8(i), nil
	}
	err := mismatch("one of "+strings.Join(f.Values, ", "), value)
	return nil, fmt.Errorf("%w%s", err, suggest.Hint(text, f.Values))
}

func (f *Field) convertNumber(value any) (any, error) {
	n, ok := asNumber(value)
	switch {
	case !ok:
		return nil, mismatch("a number", value)
	case f.Kind == Int:
		return toInt(n)
	case f.Kind == Float:
		return float32(n), nil
	}
	return n, nil
}

func asNumber(value any) (float64, bool) {
	if _, isEntity := value.(Entity); isEntity {
		return 0, false
	}
	switch v := reflect.ValueOf(value); {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

func toInt(n float64) (int32, error) {
	if n != math.Trunc(n) {
		return 0, fmt.Errorf("expected a whole number, got %v", n)
	}
	if n < math.MinInt32 || n > math.MaxInt32 {
		return 0, fmt.Errorf("%.14g is out of range for an int (%d to %d)", n, math.MinInt32, math.MaxInt32)
	}
	return int32(n), nil
}

func mismatch(want string, got any) error {
	return fmt.Errorf("expected %s, got %s", want, describe(got))
}

// describe names a value for an error message. It cuts strings short, since they may come from
// a player.
func describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "nil"
	case bool:
		return strconv.FormatBool(v)
	case string:
		return fmt.Sprintf("the string %.40q", v)
	case Entity:
		return "an entity"
	}
	if n, ok := asNumber(value); ok {
		return fmt.Sprintf("the number %.14g", n)
	}
	switch reflect.TypeOf(value).Kind() {
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Map:
		return "a table"
	default:
		return fmt.Sprintf("a %T", value)
	}
}
