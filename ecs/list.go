package ecs

import (
	"fmt"
	"reflect"
)

// List is a list field of a record, edited in place with the checks of Set.
// Items count from 0, and an index out of range panics.
type List struct {
	field *Field
	items reflect.Value
}

// List opens a list field. The result is valid for as long as the record is.
func (r Record) List(f *Field) List { return List{f, f.reflected(r.cell(f))} }

// Len returns the number of items.
func (l List) Len() int { return l.items.Len() }

// Get returns an item, as Record.Get would.
func (l List) Get(i int) any {
	if l.field.Kind == Enum {
		return nameOf(l.field.Values, uint8(l.items.Index(i).Uint()))
	}
	return l.items.Index(i).Interface()
}

// Set replaces an item.
func (l List) Set(i int, value any) error {
	item, err := l.admit(value, l.items.Index(i))
	if err == nil {
		l.items.Index(i).Set(item)
	}
	return err
}

// Insert puts an item before item i, or at the end if i is Len.
func (l List) Insert(i int, value any) error {
	n := l.Len()
	if i < 0 || i > n {
		panic("ecs: list index out of range")
	}
	if n >= MaxListItems {
		return l.field.blame(errListFull)
	}
	item, err := l.admit(value, reflect.Value{})
	if err != nil {
		return err
	}
	l.items.Grow(1)
	l.items.SetLen(n + 1)
	reflect.Copy(l.items.Slice(i+1, n+1), l.items.Slice(i, n))
	l.items.Index(i).Set(item)
	return nil
}

// Delete removes an item and closes the gap.
func (l List) Delete(i int) {
	n := l.Len()
	reflect.Copy(l.items.Slice(i, n), l.items.Slice(i+1, n))
	l.items.Index(n - 1).SetZero()
	l.items.SetLen(n - 1)
}

var errListFull = fmt.Errorf("a list holds at most %d items", MaxListItems)

// admit checks an item that is about to join the list, perhaps in place of another.
func (l List) admit(value any, replaced reflect.Value) (reflect.Value, error) {
	item, err := l.field.convertItem(value)
	if text, isText := item.(string); isText {
		growth := len(text)
		if replaced.IsValid() {
			growth -= replaced.Len()
		}
		if growth > 0 {
			err = checkTextBytes(l.items.Interface().([]string), growth)
		}
	}
	if err != nil {
		return reflect.Value{}, l.field.blame(err)
	}
	return reflect.ValueOf(item), nil
}
