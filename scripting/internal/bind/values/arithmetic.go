package values

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

// arithmetic returns the operators of a type whose values can be added, and multiplied by a number.
func (c *class) arithmetic() map[string]lua.LGFunction {
	return map[string]lua.LGFunction{
		"__add": c.combine("+", tuple.plus),
		"__sub": c.combine("-", tuple.minus),
		"__unm": func(L *lua.LState) int { return c.push(L, tuple{}.minus(*c.check(L, 1))) },
		"__mul": func(L *lua.LState) int {
			if factor, ok := L.Get(1).(lua.LNumber); ok {
				return c.each(L, *c.check(L, 2), func(x float64) float64 { return x * float64(factor) })
			}
			factor := c.scalar(L, "*")
			return c.each(L, *c.check(L, 1), func(x float64) float64 { return x * factor })
		},
		"__div": func(L *lua.LState) int {
			divisor := c.scalar(L, "/")
			return c.each(L, *c.check(L, 1), func(x float64) float64 { return x / divisor })
		},
	}
}

func (c *class) combine(operator string, op func(a, b tuple) tuple) lua.LGFunction {
	return func(L *lua.LState) int {
		if !c.is(L.Get(1)) || !c.is(L.Get(2)) {
			refuseOperands(L, operator, "both must be a "+c.String())
		}
		return c.push(L, op(*c.check(L, 1), *c.check(L, 2)))
	}
}

// scalar returns the number on the right of an operator.
func (c *class) scalar(L *lua.LState, operator string) float64 {
	number, ok := L.Get(2).(lua.LNumber)
	if !ok {
		refuseOperands(L, operator, "use "+c.String()+" "+operator+" number")
	}
	return float64(number)
}

// each applies op to each field that the type has, and pushes the result. It skips the tuple's unused fields,
// which must stay zero and could otherwise become NaN through 0/0.
func (c *class) each(L *lua.LState, t tuple, op func(float64) float64) int {
	for i := range c.fields {
		t[i] = op(t[i])
	}
	return c.push(L, t)
}

func refuseOperands(L *lua.LState, operator, advice string) {
	a, b := L.Get(1), L.Get(2)
	L.RaiseError("cannot compute %s %s %s; %s%s", api.TypeName(a), operator, api.TypeName(b), advice, mistakeHint(a, b))
}
