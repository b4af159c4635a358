package stdlib

import lua "github.com/yuin/gopher-lua"

// callCost is the charge for calling back into Lua, beside the instructions that run.
const callCost = 4

// invoke calls fn for one result.
func (c call) invoke(fn lua.LValue, args ...lua.LValue) lua.LValue {
	c.charge(callCost)
	c.L.Push(fn)
	c.L.Call(c.result(args...), 1)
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
	if left, right := typeName(c.L, a), typeName(c.L, b); left == right {
		c.fail("attempt to compare two %s values", left)
	} else {
		c.fail("attempt to compare %s with %s", left, right)
	}
	return false
}

// maxChain is how many __index or __newindex tables one access goes through, as in the interpreter.
const maxChain = 100

func inArray(i int64) bool { return i >= 1 && i < int64(lua.MaxArrayIndex) }

func rawGetItem(table *lua.LTable, i int64) lua.LValue {
	if inArray(i) {
		if item := table.RawGetInt(int(i)); item != lua.LNil {
			return item
		}
	}
	return table.RawGetH(lua.LNumber(i))
}

// RawGet is rawget. A whole key that lies far past a table's array is in its map.
func RawGet(table *lua.LTable, key lua.LValue) lua.LValue {
	value := table.RawGet(key)
	if _, isNumber := key.(lua.LNumber); isNumber && value == lua.LNil {
		return table.RawGetH(key)
	}
	return value
}

// get is object[i].
func (c call) get(object lua.LValue, i int64) lua.LValue {
	for range maxChain {
		if table, ok := object.(*lua.LTable); ok {
			if item := rawGetItem(table, i); item != lua.LNil {
				return item
			}
		}
		handler := c.handler(object, "__index")
		switch handler.Type() {
		case lua.LTNil:
			return lua.LNil
		case lua.LTFunction:
			return c.invoke(handler, object, lua.LNumber(i))
		default:
			object = handler
		}
	}
	c.fail("'__index' chain too long; possible loop")
	return lua.LNil
}

// set is object[i] = item.
func (c call) set(object lua.LValue, i int64, item lua.LValue) {
	for range maxChain {
		table, isTable := object.(*lua.LTable)
		if isTable && item != lua.LNil && inArray(i) && table.RawGetInt(int(i)) != lua.LNil {
			table.RawSetInt(int(i), item)
			return
		}
		present := isTable && rawGetItem(table, i) != lua.LNil
		handler := lua.LNil
		if !present {
			handler = c.handler(object, "__newindex")
		}
		switch handler.Type() {
		case lua.LTNil:
			if present || item != lua.LNil {
				c.host.Set(c.L, table, lua.LNumber(i), item)
			}
			return
		case lua.LTFunction:
			c.invoke(handler, object, lua.LNumber(i), item)
			return
		default:
			object = handler
		}
	}
	c.fail("'__newindex' chain too long; possible loop")
}

// handler returns an __index or __newindex. Only a table may have none.
func (c call) handler(object lua.LValue, event string) lua.LValue {
	handler := c.L.GetMetaField(object, event)
	if handler != lua.LNil {
		c.charge(1)
	} else if object.Type() != lua.LTTable {
		c.fail("attempt to index a %s value", typeName(c.L, object))
	}
	return handler
}

// length is #object, which has to be whole.
func (c call) length(object lua.LValue) int64 {
	if text, ok := object.(lua.LString); ok {
		return int64(len(text))
	}
	if handler := c.L.GetMetaField(object, "__len"); handler != lua.LNil {
		length, ok := c.toNumber(c.invoke(handler, object, object))
		if !ok || !isInteger(length) {
			c.fail("object length is not an integer")
		}
		return int64(length)
	}
	table, ok := object.(*lua.LTable)
	if !ok {
		c.fail("attempt to get length of a %s value", typeName(c.L, object))
	}
	return int64(c.host.Length(c.L, table))
}
