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
