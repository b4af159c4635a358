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
	tally *Tally
}

// List opens a list field. The result is valid for as long as the record is.
func (r Record) List(f *Field) List {
	if f.Kind == String {
		return r.TalliedList(f, new(Tally))
	}
	return r.TalliedList(f, nil)
}

// TalliedList is like List, for a caller that opens the same field again for each edit. The
// caller keeps the Tally between edits, so that the list's text is not counted each time.
func (r Record) TalliedList(f *Field, t *Tally) List { return List{f, f.reflected(r.cell(f)), t} }

// Len returns the number of items.
func (l List) Len() int { return l.items.Len() }

// Bytes returns the memory that the items take, their text included.
func (l List) Bytes() int { return l.Len()*int(kindSizes[l.field.Kind]) + l.textBytes() }

// Clone returns a list with the same items that belongs to no record.
func (l List) Clone() List {
	items := reflect.New(l.field.storage)
	l.field.ops().assign(items.UnsafePointer(), l.cell())
	return List{l.field, items.Elem(), new(Tally)}
}

func (l List) cell() address { return l.items.Addr().UnsafePointer() }

// Get returns an item, as Record.Get would.
func (l List) Get(i int) any {
	if l.field.Kind == Enum {
		return nameOf(l.field.Values, uint8(l.items.Index(i).Uint()))
	}
	return l.items.Index(i).Interface()
}

// Set replaces an item.
func (l List) Set(i int, value any) error {
	slot := l.items.Index(i)
	item, textBytes, err := l.admit(value, textLength(slot))
	if err == nil {
		slot.Set(item)
		l.keepTally(textBytes)
	}
	return err
}

// SetAll replaces all the items, as Record.Set does.
func (l List) SetAll(values any) error { return l.field.set(l.cell(), values) }

// Insert puts an item before item i, or at the end if i is Len.
func (l List) Insert(i int, value any) error {
	if i < 0 || i > l.Len() {
		panic("ecs: list index out of range")
	}
	if l.Len() >= MaxListItems {
		return l.field.wrapError(errListFull)
	}
	item, textBytes, err := l.admit(value, 0)
	if err == nil {
		l.openGap(i).Set(item)
		l.keepTally(textBytes)
	}
	return err
}

// Delete removes an item and closes the gap.
func (l List) Delete(i int) {
	textBytes := l.textBytes() - textLength(l.items.Index(i))
	l.closeGap(i)
	l.keepTally(textBytes)
}

// openGap makes room for an item at i, and returns that place.
func (l List) openGap(i int) reflect.Value {
	n := l.Len()
	l.items.Grow(1)
	l.items.SetLen(n + 1)
	l.moveItems(i+1, i, n-i)
	return l.items.Index(i)
}

func (l List) closeGap(i int) {
	n := l.Len()
	l.moveItems(i, i+1, n-1-i)
	l.items.Index(n - 1).SetZero()
	l.items.SetLen(n - 1)
}

// moveItems copies n items within the list. It avoids reflect's Slice, which allocates.
func (l List) moveItems(to, from, n int) {
	if l.field.Kind == String {
		texts := l.texts()
		copy(texts[to:], texts[from:from+n])
		return
	}
	size := int(kindSizes[l.field.Kind])
	data := sliceAt[byte](l.items.UnsafePointer(), l.Len()*size)
	copy(data[to*size:], data[from*size:(from+n)*size])
}

var errListFull = fmt.Errorf("a list holds at most %d items", MaxListItems)

// admit validates an item that is about to be stored in the list, where it replaces the given
// bytes of text. It also returns how many bytes of text the list will then have.
func (l List) admit(value any, replaced int) (item reflect.Value, textBytes int, err error) {
	converted, err := l.field.convertItem(value)
	if text, isText := converted.(string); isText {
		growth := len(text) - replaced
		if textBytes = l.textBytes() + growth; growth > 0 && textBytes > MaxListBytes {
			textBytes = countText(l.texts()) + growth // Go code may have shortened an item since the tally.
			err = checkTextBytes(textBytes)
		}
	}
	if err != nil {
		return reflect.Value{}, 0, l.field.wrapError(err)
	}
	return reflect.ValueOf(converted), textBytes, nil
}
