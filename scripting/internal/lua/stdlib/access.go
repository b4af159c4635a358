package stdlib

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// callCost is the charge for calling back into Lua, beside the instructions that run.
const callCost = 4

// invoke calls fn for one result.
func (c call) invoke(fn lua.LValue, args ...lua.LValue) lua.LValue {
	c.charge(callCost)
	c.L.Push(fn)
	c.host.Call(c.L, c.result(args...), 1)
	result := c.L.Get(-1)
	c.L.Pop(1)
	return result
}

// less is the operator <.
func (c call) less(a, b lua.LValue) bool {
	switch a := a.(type) {
	case lua.LNumber:
		if b, ok := b.(lua.LNumber); ok {
			return a < b
		}
	case lua.LString:
		if b, ok := b.(lua.LString); ok {
			c.charge(min(len(a), len(b)) / copiedPerOne)
			return a < b
		}
	}
	for _, operand := range []lua.LValue{a, b} {
		if handler := c.L.GetMetaField(operand, "__lt"); handler != lua.LNil {
			return lua.LVAsBool(c.invoke(handler, a, b))
		}
	}
	c.fail("%s", BadComparison(c.L, a, b))
	return false
}

// BadComparison returns the message for two values that have no order.
func BadComparison(L *lua.LState, a, b lua.LValue) string {
	left, right := TypeName(L, a), TypeName(L, b)
	if left == right {
		return fmt.Sprintf("attempt to compare two %s values", left)
	}
	return fmt.Sprintf("attempt to compare %s with %s", left, right)
}

func inArray(i int64) bool { return i >= 1 && i < int64(lua.MaxArrayIndex) }

// RawGet is rawget. A whole key that lies far past a table's array is in its map.
func RawGet(table *lua.LTable, key lua.LValue) lua.LValue {
	value := table.RawGet(key)
	if _, isNumber := key.(lua.LNumber); isNumber && IsNil(value) {
		return table.RawGetH(key)
	}
	return value
}

// get is object[i]. It leaves the slow cases to the interpreter.
func (c call) get(object lua.LValue, i int64) lua.LValue {
	if table, ok := object.(*lua.LTable); ok && inArray(i) {
		if item := table.RawGetInt(int(i)); !IsNil(item) {
			return item
		}
	}
	c.beforeIndexing(object, "__index")
	return c.host.Get(c.L, object, c.host.Number(c.L, float64(i)))
}

// set is object[i] = item. It leaves the slow cases to the interpreter.
func (c call) set(object lua.LValue, i int64, item lua.LValue) {
	if table, ok := object.(*lua.LTable); ok && inArray(i) && !IsNil(table.RawGetInt(int(i))) {
		table.RawSetInt(int(i), item)
		return
	}
	c.beforeIndexing(object, "__newindex")
	c.host.Set(c.L, object, c.host.Number(c.L, float64(i)), item)
}

// beforeIndexing charges for calling the object's metamethod for an event. It raises an error if the object has no
// such metamethod and is not a table.
func (c call) beforeIndexing(object lua.LValue, event string) {
	if table, ok := object.(*lua.LTable); ok && IsNil(table.Metatable) {
		return
	}
	if c.L.GetMetaField(object, event) != lua.LNil {
		c.charge(1 + callCost)
	} else if object.Type() != lua.LTTable {
		c.fail("attempt to index a %s value", TypeName(c.L, object))
	}
}

// length returns #object, and raises an error if that is not an integer.
func (c call) length(object lua.LValue) int64 {
	if text, ok := object.(lua.LString); ok {
		return int64(len(text))
	}
	if handler := c.L.GetMetaField(object, "__len"); !IsNil(handler) {
		length, ok := c.toNumber(c.invoke(handler, object, object))
		if !ok || !isInteger(length) {
			c.fail("object length is not an integer")
		}
		return int64(length)
	}
	table, ok := object.(*lua.LTable)
	if !ok {
		c.fail("attempt to get length of a %s value", TypeName(c.L, object))
	}
	return int64(c.host.Length(c.L, table))
}

// IsNil is value == lua.LNil, without the call that comparing two interfaces takes.
func IsNil(value lua.LValue) bool {
	_, is := value.(*lua.LNilType)
	return is
}
