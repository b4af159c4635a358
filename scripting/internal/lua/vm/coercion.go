package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// A coercion is a metamethod that lets strings take part in arithmetic. Without it, the VM reads a string
// as a Go numeral, in which "010" is 8.
type coercion struct {
	event string
	apply func(x, y float64) float64
}

var coercions = []*coercion{
	{"__add", numeric.Operators["+"]}, {"__sub", numeric.Operators["-"]}, {"__mul", numeric.Operators["*"]},
	{"__div", numeric.Operators["/"]}, {"__mod", numeric.Modulo}, {"__pow", numeric.Operators["^"]},
	{"__idiv", numeric.Operators["//"]}, {"__unm", negate},
}

// coerceStrings adds the arithmetic metamethods to the metatable of strings, which must already exist.
func coerceStrings(L *lua.LState) {
	metatable := L.GetMetatable(lua.LString("")).(*lua.LTable)
	for _, c := range coercions {
		metatable.RawSetString(c.event, L.NewFunction(c.call))
	}
}

func (c *coercion) call(L *lua.LState) int {
	a, b := L.Get(1), L.Get(min(L.GetTop(), 2)) // __unm may be called with one argument or two.
	x, xIsNumber := coerce(L, a)
	y, yIsNumber := coerce(L, b)
	if xIsNumber && yIsNumber {
		return result(L, lua.LNumber(c.apply(x, y)))
	}
	handler := L.GetMetaField(b, c.event)
	if handler == lua.LNil || b.Type() == lua.LTString {
		raisef(L, "attempt to %s a '%s' with a '%s'", c.event[len("__"):], a.Type(), b.Type())
	}
	L.Insert(handler, 1)
	L.Call(L.GetTop()-1, 1)
	return 1
}

func coerce(L *lua.LState, value lua.LValue) (float64, bool) {
	if text, ok := value.(lua.LString); ok {
		return stateOf(L).parseCharged(string(text))
	}
	number, ok := value.(lua.LNumber)
	return float64(number), ok
}
