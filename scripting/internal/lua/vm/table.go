package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

// A gopher-lua table consists of an array (see sparse.go for which keys go there), two maps, and a list of every
// key that the maps have ever had. This file grows the array and the list before a store, so that their memory is
// counted before it is taken. It also drops deleted keys and trailing nils.
//
// A charge may suspend a task, and other runs may change the table meanwhile. So
// each function charges first, and only then reads what it is going to change.

const (
	leastCapacity = 4
	// rehashCost is the charge for putting one key into the maps.
	rehashCost = 4
	// deadKeyCost is the charge for each deleted key that next passes.
	deadKeyCost = 2
)

// RawSet is rawset, charged for what the table grows by. A binding uses it
// where a script decides on the table or the key. LTable's own methods cannot store a key in a table that a script
// made (see record.go).
func RawSet(L *lua.LState, target *lua.LTable, key, value lua.LValue) {
	t := threadOf(L)
	t.charge(textLength(key) / hashedPerOne)
	t.rawSet(target, key, value)
}

func (t *thread) rawSet(target *lua.LTable, key, value lua.LValue) {
	if mayBeUncounted(value) {
		t.reserve(storedBytes)
	}
	c := contents(target)
	if name, isText := key.(lua.LString); isText {
		if c.setInRecord(key, value) {
			return
		}
		if !stdlib.IsNil(value) && c.strdict[string(name)] != nil {
			c.strdict[string(name)] = value
			return
		}
	}
	if key, isNumber := key.(lua.LNumber); isNumber && c.appendInPlace(key, value) {
		return
	}
	t.makeRoom(target, key, value)
	if index, inArray := arrayIndex(key); inArray {
		store(target, index, key, value)
	} else if !c.setInRecord(key, value) {
		c.indexKeys()
		t.l.RawSet(target, key, value)
	}
}

// mayBeUncounted reports whether a binding may have made a value without calling Allocate.
func mayBeUncounted(value lua.LValue) bool {
	switch value.(type) {
	case *lua.LUserData, *lua.LFunction, lua.LString:
		return true
	}
	return false
}

// RawLength is rawlen, charged for the nils at the table's end.
func RawLength(L *lua.LState, target *lua.LTable) int {
	threadOf(L).trim(contents(target))
	return target.Len()
}

// Next is Lua's next, charged for the nils and the deleted keys that it passes.
// It returns two nils at the end.
func Next(L *lua.LState, target *lua.LTable, key lua.LValue) (next, value lua.LValue) {
	return threadOf(L).next(target, key)
}

func (t *thread) next(target *lua.LTable, key lua.LValue) (next, value lua.LValue) {
	c := contents(target)
	from, inArray := arrayIndex(key)
	if inArray && from > len(c.array) { // It is in the map, unless the array has been trimmed.
		_, inMap := c.k2i[key]
		inArray = !inMap
	}
	if stdlib.IsNil(key) || inArray {
		for i := from; i < len(c.array); i++ {
			if value := c.array[i]; !stdlib.IsNil(value) {
				t.charge((i - from) / valuesPerOne)
				return t.number(float64(i + 1)), value
			}
		}
		t.charge(max(len(c.array)-from, 0) / valuesPerOne)
		from = 0
	} else {
		t.charge(textLength(key) / hashedPerOne)
		at, known := c.place(key)
		if !known {
			raisef(t.l, "invalid key to 'next'")
		}
		from = at + 1
	}
	for i := from; i < len(c.keys); i++ {
		key := c.keys[i]
		t.charge(textLength(key) / hashedPerOne)
		if value := target.RawGetH(key); !stdlib.IsNil(value) {
			return key, value
		}
		t.charge(deadKeyCost)
	}
	return lua.LNil, lua.LNil
}

// arrayIndex returns the key as a number if it may be in the array, or else 0.
func arrayIndex(key lua.LValue) (int, bool) {
	n, _ := key.(lua.LNumber)
	if n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) {
		return int(n), true
	}
	return 0, false
}

func (t *thread) makeRoom(target *lua.LTable, key, value lua.LValue) {
	c := contents(target)
	if index, inArray := arrayIndex(key); inArray {
		if index <= len(c.array) {
			return
		}
		if length := c.lengthFor(index, value); length > 0 {
			t.growArray(c, length)
			return
		}
		if stdlib.IsNil(value) {
			return
		}
	}
	if len(c.keys) == cap(c.keys) {
		if _, known := c.place(key); !known && (!stdlib.IsNil(value) || cap(c.keys) == 0) {
			t.growKeys(target)
		}
	}
	if _, isText := key.(lua.LString); isText && c.strdict == nil {
		t.reserve(mapBytes) // The charge for the first keys covers the work.
		if c.strdict == nil {
			c.strdict = map[string]lua.LValue{} // gopher-lua would make a map with room for 32 keys.
		}
	}
}

func (t *thread) growArray(c *tableContents, length int) {
	if had := cap(c.array); length > had {
		capacity := max(length, had+had/2, leastCapacity)
		t.allocate((capacity - had) * slotBytes)
		if capacity > cap(c.array) {
			c.array = append(make([]lua.LValue, 0, capacity), c.array...)
		}
	}
	if added := max(length-len(c.array), 0); c.dict == nil {
		t.charge(added / valuesPerOne)
	} else {
		t.charge(added - min(added, 1)) // Each place is looked for in the map.
	}
}

// growKeys makes room for a new key. Lua leaves a traversal undefined once a key is added, so deleted keys
// can be forgotten at this moment.
func (t *thread) growKeys(target *lua.LTable) {
	c := contents(target)
	if cap(c.keys) == 0 {
		t.allocate(mapBytes)
	}
	if c.keys == nil { // Go made this table, so it must not become a record.
		c.keys, c.k2i = []lua.LValue{}, map[lua.LValue]int{}
	}
	had, live := cap(c.keys), len(c.strdict)+len(c.dict)
	capacity := max(live+live/2+1, leastCapacity)
	t.allocate(max(capacity-had, 0) * keyBytes)
	t.charge(max(capacity-had, 0) * rehashCost)
	if live < len(c.keys) {
		t.charge(c.rehashWork())
		c.forgetDeleted(target, capacity)
	} else if capacity > cap(c.keys) {
		c.keys = append(make([]lua.LValue, 0, capacity), c.keys...)
	}
}

func (c *tableContents) rehashWork() (instructions int) {
	for _, key := range c.keys {
		instructions += rehashCost * (1 + textLength(key)/hashedPerOne)
	}
	return instructions
}

// forgetDeleted rebuilds a table's maps without its deleted keys, because Go's maps never shrink.
func (c *tableContents) forgetDeleted(target *lua.LTable, capacity int) {
	old := *target
	c.strdict, c.dict = make(map[string]lua.LValue, len(c.strdict)), nil
	c.keys, c.k2i = make([]lua.LValue, 0, capacity), make(map[lua.LValue]int, capacity)
	if len(contents(&old).dict) > 0 {
		c.dict = make(map[lua.LValue]lua.LValue, capacity-len(contents(&old).strdict))
	}
	for _, key := range contents(&old).keys {
		if value := old.RawGetH(key); value != lua.LNil {
			target.RawSetH(key, value)
		}
	}
}

// trim drops the nils at the end of the array, which the # operator would otherwise scan every time.
func (t *thread) trim(c *tableContents) {
	end := len(c.array)
	for end > 0 && stdlib.IsNil(c.array[end-1]) {
		end--
	}
	dropped := len(c.array) - end
	c.array = c.array[:end]
	t.charge(dropped / valuesPerOne)
}
