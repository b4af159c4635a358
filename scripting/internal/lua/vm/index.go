package vm

// This file has object[key] and object[key] = value, with their metamethods and their charges.

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

// Get is a script's object[key], with its metamethods and its charges.
func Get(L *lua.LState, object, key lua.LValue) lua.LValue { return threadOf(L).get(object, key) }

func (t *thread) get(object, key lua.LValue) lua.LValue {
	t.charge(textLength(key) / hashedPerOne)
	if table, isTable := object.(*lua.LTable); isTable {
		if value := contents(table).find(key); value != nil {
			return value
		}
	}
	return t.inherit(object, key)
}

// getField is get for a key that is known to be a string.
func (t *thread) getField(object, key lua.LValue) lua.LValue {
	name := key.(lua.LString)
	t.charge(len(name) / hashedPerOne)
	if table, isTable := object.(*lua.LTable); isTable {
		if value := contents(table).strdict[string(name)]; value != nil {
			return value
		}
	}
	return t.inherit(object, key)
}

// inherit follows __index for a key that the object itself lacks. A short key costs nothing extra if it is in the
// first __index table, which is usually the object's class.
func (t *thread) inherit(object, key lua.LValue) lua.LValue {
	name, isText := key.(lua.LString)
	for hops := range lua.MaxTableGetLoop {
		if direct := objectOf(object); direct != nil && isText {
			return direct.Get(t.l, string(name))
		}
		switch handler := t.metamethod(object, "__index").(type) {
		case nil:
			if _, isTable := object.(*lua.LTable); isTable {
				return lua.LNil
			}
			return t.l.GetTable(object, key) // This raises the error.
		case *lua.LFunction:
			return t.callHandler(handler, object, key)
		case *lua.LTable:
			t.charge(min(hops, 1) + len(name)/hashedPerOne)
			if value := contents(handler).find(key); value != nil {
				return value
			}
			object = handler
		default:
			t.charge(1)
			object = handler
		}
	}
	t.l.RaiseError("'__index' chain too long; possible loop")
	return nil
}

// setField is set for a key that is known to be a string, with shorter ways for an Object and a constructor.
func (t *thread) setField(object, key, value lua.LValue) {
	if direct, name := objectOf(object), key.(lua.LString); direct != nil && len(name) < hashedPerOne {
		direct.Set(t.l, string(name), value)
		return
	}
	table, isTable := object.(*lua.LTable)
	if !isTable || !stdlib.IsNil(table.Metatable) || mayBeUncounted(value) || !contents(table).setInRecord(key, value) {
		t.set(object, key, value)
	}
}

// set is object[key] = value.
func (t *thread) set(object, key, value lua.LValue) {
	name, isText := key.(lua.LString)
	for range lua.MaxTableGetLoop {
		t.charge(2 * (len(name) / hashedPerOne))
		if direct := objectOf(object); direct != nil && isText {
			direct.Set(t.l, string(name), value)
			return
		}
		handler := t.metamethod(object, "__newindex")
		if table, isTable := object.(*lua.LTable); isTable {
			if handler == nil || contents(table).find(key) != nil {
				t.rawSet(table, key, value)
				return
			}
			t.charge(1)
		}
		switch handler.(type) {
		case nil:
			t.l.SetTable(object, key, value) // This raises the error.
			return
		case *lua.LFunction:
			t.callFromGo(result(t.l, handler, object, key, value)-1, 0)
			return
		}
		t.charge(1)
		object = handler
	}
	t.l.RaiseError("'__newindex' chain too long; possible loop")
}

// metamethod returns a value's handler for an event, or Go's nil.
func (t *thread) metamethod(object lua.LValue, event string) lua.LValue {
	var metatable lua.LValue
	switch object := object.(type) {
	case *lua.LTable:
		metatable = object.Metatable
	case *lua.LUserData:
		metatable = object.Metatable
	case lua.LString:
		metatable = t.state.stringMetatable
	}
	if metatable, has := metatable.(*lua.LTable); has {
		return contents(metatable).strdict[event]
	}
	return nil
}

// find is rawget, but returns Go's nil for a key that is absent.
func (c *tableContents) find(key lua.LValue) lua.LValue {
	switch key := key.(type) {
	case lua.LString:
		return c.strdict[string(key)]
	case lua.LNumber:
		if slot := c.slot(key); slot != nil && !stdlib.IsNil(*slot) {
			return *slot
		}
	}
	if len(c.dict) == 0 {
		return nil
	}
	return c.dict[key]
}

// slot returns a key's place in the array, or nil.
func (c *tableContents) slot(key lua.LNumber) *lua.LValue {
	if i := int(key); lua.LNumber(i) == key && uint(i-1) < uint(len(c.array)) {
		return &c.array[i-1]
	}
	return nil
}

// itemSlot returns the place of object[key] if that is in a table's array, or else nil.
func itemSlot(object, key lua.LValue) *lua.LValue {
	if table, isTable := object.(*lua.LTable); isTable {
		if index, isNumber := key.(lua.LNumber); isNumber {
			return contents(table).slot(index)
		}
	}
	return nil
}

// mayDelegate reports whether a metamethod may apply to a place in a table's array.
func mayDelegate(table lua.LValue, slot *lua.LValue) bool {
	return stdlib.IsNil(*slot) && !stdlib.IsNil(table.(*lua.LTable).Metatable)
}

// plainLength is the operator #, unless that needs a metamethod or has nils to trim.
func plainLength(object lua.LValue) (length int, ok bool) {
	switch object := object.(type) {
	case lua.LString:
		return len(object), true
	case *lua.LTable:
		items := contents(object).array
		return len(items), stdlib.IsNil(object.Metatable) && (len(items) == 0 || !stdlib.IsNil(items[len(items)-1]))
	}
	return 0, false
}
