package vm

// gopher-lua gives every table with keys a second map, k2i, which only serves to find a key's place in the list of
// keys. Filling that map is half the cost of a small object. So a table that a script makes starts as a record: it
// has the list without k2i, for as long as its keys are a few short strings.
//
// gopher-lua can read a record, but panics when it stores a key in one. Go code therefore uses [RawSet] on any table
// that it did not make itself.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

const (
	// mostRecordKeys is the longest list of keys that is searched instead of indexed.
	mostRecordKeys = 16
	// mostFirstKeys is how many keys a Go map holds before it first grows.
	mostFirstKeys = 8
)

// NewTable returns an empty table as a script's constructor does, with room for that many items and keys, and counts
// its memory. Store its keys with [RawSet].
func NewTable(L *lua.LState, items, keys int) *lua.LTable {
	return threadOf(L).newTable(items, min(keys, mostFirstKeys))
}

func (t *thread) newTable(items, keys int) (table *lua.LTable) {
	bytes := tableBytes + items*slotBytes
	if keys > 0 {
		keys = max(keys, leastCapacity)
		bytes += 2*mapBytes + keys*keyBytes
	}
	t.allocate(bytes)
	if keys == leastCapacity { // The usual object takes one allocation for the table and its list.
		both := new(struct {
			table lua.LTable
			keys  [leastCapacity]lua.LValue
		})
		table = &both.table
		contents(table).keys = both.keys[:0]
	} else {
		table = new(lua.LTable)
		contents(table).keys = make([]lua.LValue, 0, keys)
	}
	c := contents(table)
	if c.Metatable = lua.LNil; items > 0 {
		c.array = make([]lua.LValue, 0, items)
	}
	if keys > 0 {
		c.strdict = map[string]lua.LValue{}
	}
	return table
}

func (c *tableContents) isRecord() bool { return c.k2i == nil && c.keys != nil }

// place returns the index of a key in the list of keys, which includes the deleted ones.
func (c *tableContents) place(key lua.LValue) (at int, known bool) {
	if c.isRecord() {
		at = slices.Index(c.keys, key)
		return at, at >= 0
	}
	at, known = c.k2i[key]
	return at, known
}

// setInRecord stores a key in a record that has room for it, and otherwise returns false.
func (c *tableContents) setInRecord(key, value lua.LValue) bool {
	name, isText := key.(lua.LString)
	if !isText || !c.isRecord() || c.strdict == nil || len(name) >= hashedPerOne || cap(c.keys) > mostRecordKeys {
		return false
	}
	if stdlib.IsNil(value) {
		delete(c.strdict, string(name))
		return true
	}
	had := len(c.strdict)
	c.strdict[string(name)] = value // The map's length then tells whether the key is new, which saves a lookup.
	switch {
	case len(c.strdict) == had, had < len(c.keys) && slices.Contains(c.keys, key):
	case len(c.keys) < cap(c.keys):
		c.keys = append(c.keys, key)
	default:
		delete(c.strdict, string(name))
		return false
	}
	return true
}

// indexKeys turns a record into a table that gopher-lua can store keys in.
func (c *tableContents) indexKeys() {
	if c.isRecord() {
		// From now on a key may be of any size. It must stay out of a list that shares the table's allocation, since
		// that list outlives its replacement, unseen by a survey.
		c.keys = append(make([]lua.LValue, 0, cap(c.keys)), c.keys...)
		c.k2i = make(map[lua.LValue]int, len(c.keys))
		for at, key := range c.keys {
			c.k2i[key] = at
		}
	}
}
