package vm

// gopher-lua keeps every integer key from 1 up in a table's array, which it pads with nils, so t[entity.id] could
// take megabytes. Here a key that lies far past the array's end goes into the table's map instead, and moves into
// the array when the array grows to reach it. gopher-lua would not look for such a key in the map, so t[k] runs as
// an Operation.

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

const (
	// A new integer key up to smallIndex always goes into the array, however many nils the array needs as padding.
	smallIndex = 256
	// A larger key goes into the array only if it is at most nilsPerKey past the array's end, or at most nilsPerKey
	// times the number of non-string keys in the map.
	nilsPerKey = 16
)

// RawGet is Lua's rawget. Unlike LTable.RawGet, it also finds an integer key that is stored in the map.
func RawGet(table *lua.LTable, key lua.LValue) lua.LValue { return stdlib.RawGet(table, key) }

// lengthFor returns the length that the array needs to store value at an index past its end, or 0 if the value does
// not belong in the array. The length also covers the keys in the map that directly follow index.
func (c *tableContents) lengthFor(index int, value lua.LValue) int {
	isNear := index <= max(smallIndex, len(c.array)+nilsPerKey, len(c.dict)*nilsPerKey)
	if !isNear || stdlib.IsNil(value) || len(c.dict) > 0 && c.dict[lua.LNumber(index)] != nil {
		return 0
	}
	return c.endOfRun(index)
}

func (c *tableContents) endOfRun(index int) int {
	for len(c.dict) > 0 && index+1 < lua.MaxArrayIndex && c.dict[lua.LNumber(index+1)] != nil {
		index++
	}
	return index
}

// extend pads the array to a length, and moves the keys up to there out of the map.
func extend(target *lua.LTable, length int) {
	c := contents(target)
	keys := len(c.k2i)
	for len(c.array) < length {
		value := lua.LNil
		if c.dict != nil && len(c.k2i) > len(c.strdict) { // Otherwise all the keys are strings.
			value = c.takeFromMap(lua.LNumber(len(c.array) + 1))
		}
		c.array = append(c.array, value)
	}
	if len(c.k2i) < keys && len(c.k2i) < len(c.keys)/2 {
		c.forgetDeleted(target, len(c.k2i))
	}
}

func (c *tableContents) takeFromMap(key lua.LValue) lua.LValue {
	at, known := c.k2i[key]
	if !known {
		return lua.LNil
	}
	c.keys[at] = lua.LNil
	delete(c.k2i, key)
	value, present := c.dict[key]
	if !present {
		return lua.LNil
	}
	delete(c.dict, key)
	return value
}

// appendInPlace stores the item after the last, if the array has room and no key of the map can follow it.
func (c *tableContents) appendInPlace(key lua.LNumber, value lua.LValue) bool {
	length := len(c.array)
	hasRoom := length < min(cap(c.array), lua.MaxArrayIndex-1)
	fits := hasRoom && key == lua.LNumber(length+1) && c.dict == nil && !stdlib.IsNil(value)
	if fits {
		c.array = append(c.array, value)
	}
	return fits
}

// store is rawset for a whole key that may belong in the array. Call makeRoom first.
func store(target *lua.LTable, index int, key, value lua.LValue) {
	c := contents(target)
	if index > len(c.array) {
		extend(target, c.lengthFor(index, value))
	}
	if index <= len(c.array) {
		c.array[index-1] = value
	} else if !stdlib.IsNil(value) || c.dict != nil {
		c.indexKeys()
		target.RawSetH(key, value)
	}
}
