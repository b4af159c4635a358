package values

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

var (
	right   = tuple{1, 0, 0}
	up      = tuple{0, 1, 0}
	forward = tuple{0, 0, 1}
)

func vector2Class() *class {
	c := vectorClass(vector2, "x", "y")
	c.constants["one"] = tuple{1, 1}
	// In a plane the cross product is a number: positive if b is anticlockwise of a.
	c.methods["Cross"] = vector2.measure(func(a, b tuple) float64 { return a.cross(b)[2] })
	return c
}

func vector3Class() *class {
	c := vectorClass(vector3, "x", "y", "z")
	c.constants["one"] = tuple{1, 1, 1}
	c.constants["forward"] = forward
	c.constants["back"] = tuple{0, 0, -1}
	inf := math.Inf(1)
	c.constants["positiveInfinity"], c.constants["negativeInfinity"] = tuple{inf, inf, inf}, tuple{-inf, -inf, -inf}
	c.makers = map[string]lua.LGFunction{"fromYawPitchToDirection": func(L *lua.LState) int {
		yaw, pitch := checkNumber(L, 1), checkNumber(L, 2)
		refuseSurplus(L, 2)
		return vector3.push(L, rotate(euler(tuple{pitch, yaw}), forward))
	}}
	c.methods["OnlyXZ"] = vector3.convert(func(v tuple) tuple { return tuple{v[0], 0, v[2]} })
	c.methods["Cross"] = func(L *lua.LState) int { return vector3.push(L, tuple.cross(vector3.pair(L))) }
	return c
}

func vectorClass(k kind, fields ...string) *class {
	c := &class{
		kind:      k,
		fields:    fields,
		constants: map[string]tuple{"zero": {}, "right": right, "left": {-1, 0}, "up": up, "down": {0, -1}},
		properties: map[string]func(*lua.LState, tuple) lua.LValue{
			"magnitude":    func(_ *lua.LState, t tuple) lua.LValue { return lua.LNumber(t.length()) },
			"sqrMagnitude": func(_ *lua.LState, t tuple) lua.LValue { return lua.LNumber(t.dot(t)) },
			"normalized":   func(L *lua.LState, t tuple) lua.LValue { return k.wrap(L, t.normalized()) },
		},
		methods: map[string]lua.LGFunction{
			"Dot":       k.measure(tuple.dot),
			"Distance":  k.measure(tuple.distance),
			"Angle":     k.measure(tuple.angle),
			"Lerp":      k.lerp,
			"Normalize": k.convert(tuple.normalized),
			"Magnitude": func(L *lua.LState) int { return api.Result(L, lua.LNumber(k.single(L).length())) },
		},
	}
	c.operators = c.arithmetic()
	return c
}

func (k kind) measure(of func(a, b tuple) float64) lua.LGFunction {
	return func(L *lua.LState) int { return api.Result(L, lua.LNumber(of(k.pair(L)))) }
}

func (k kind) convert(to func(tuple) tuple) lua.LGFunction {
	return func(L *lua.LState) int { return k.push(L, to(*k.single(L))) }
}

// single returns the argument of a function that takes one value of this kind.
func (k kind) single(L *lua.LState) *tuple {
	t := k.check(L, 1)
	refuseSurplus(L, 1)
	return t
}

// pair returns the arguments of a function that takes two values of this kind.
func (k kind) pair(L *lua.LState) (a, b tuple) {
	a, b = *k.check(L, 1), *k.check(L, 2)
	refuseSurplus(L, 2)
	return a, b
}

// lerp interpolates linearly between two values.
func (k kind) lerp(L *lua.LState) int {
	a, b, fraction := *k.check(L, 1), *k.check(L, 2), checkNumber(L, 3)
	refuseSurplus(L, 3)
	return k.push(L, a.lerp(b, fraction))
}
