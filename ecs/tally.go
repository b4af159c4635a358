package ecs

import "reflect"

// Tally caches how many bytes of text a list of strings has, so that an edit can be checked
// against MaxListBytes without a pass over the list. The zero Tally is ready for use.
//
// A list is counted again when its array or its length has changed. An item that Go code
// overwrites through a pointer goes unnoticed, but no limit applies to such a write anyway.
type Tally struct {
	first        *string
	items, bytes int
	recordedIn   uint64 // the attempt whose Undo resets the tally
}

// texts returns the items of a list of strings, and nil for any other list.
func (l List) texts() []string {
	if l.field.Kind != String {
		return nil
	}
	return *(*[]string)(l.cell())
}

func (l List) textBytes() int {
	texts := l.texts()
	if len(texts) == 0 {
		return 0
	}
	if l.tally.first != &texts[0] || l.tally.items != len(texts) {
		l.keepTally(countText(texts))
	}
	return l.tally.bytes
}

// keepTally notes that the list, as it stands, has this many bytes of text.
func (l List) keepTally(bytes int) {
	if texts := l.texts(); len(texts) > 0 {
		l.tally.first, l.tally.items, l.tally.bytes = &texts[0], len(texts), bytes
	} else if l.tally != nil {
		l.tally.first = nil
	}
}

func countText(texts []string) (bytes int) {
	for _, text := range texts {
		bytes += len(text)
	}
	return bytes
}

// textLength is 0 for an item that is not a string.
func textLength(item reflect.Value) int {
	if item.Kind() != reflect.String {
		return 0
	}
	return item.Len()
}
