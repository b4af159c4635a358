package values

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

func quaternionClass() *class {
	return &class{
		kind:      quaternion,
		fields:    []string{"x", "y", "z", "w"},
		defaults:  identity,
		constants: map[string]tuple{"identity": identity},
		properties: map[string]func(*lua.LState, tuple) lua.LValue{
			"normalized":  func(L *lua.LState, q tuple) lua.LValue { return quaternion.wrap(L, unitRotation(q)) },
			"eulerAngles": func(L *lua.LState, q tuple) lua.LValue { return vector3.wrap(L, eulerAngles(q)) },
		},
		makers: map[string]lua.LGFunction{
			"fromToRotation": func(L *lua.LState) int { return quaternion.push(L, fromToRotation(vector3.pair(L))) },
			"euler": func(L *lua.LState) int {
				if vector3.is(L.Get(1)) {
					refuseSurplus(L, 1)
					return quaternion.push(L, euler(*vector3.check(L, 1)))
				}
				degrees := tuple{checkNumber(L, 1), checkNumber(L, 2), checkNumber(L, 3)}
				refuseSurplus(L, 3)
				return quaternion.push(L, euler(degrees))
			},
			"angleAxis": func(L *lua.LState) int {
				degrees, axis := checkNumber(L, 1), *vector3.check(L, 2)
				refuseSurplus(L, 2)
				return quaternion.push(L, angleAxis(degrees, axis))
			},
			"lookRotation": func(L *lua.LState) int {
				direction, upwards := *vector3.check(L, 1), up
				if L.Get(2) != lua.LNil {
					upwards = *vector3.check(L, 2)
				}
				refuseSurplus(L, 2)
				return quaternion.push(L, lookRotation(direction, upwards))
			},
		},
		methods: map[string]lua.LGFunction{
			"Dot":            quaternion.measure(tuple.dot),
			"Angle":          quaternion.measure(degreesBetween),
			"Inverse":        quaternion.convert(inverse),
			"Lerp":           blend(clamped(lerpRotation)),
			"LerpUnclamped":  blend(lerpRotation),
			"Slerp":          blend(clamped(slerp)),
			"SlerpUnclamped": blend(slerp),
			"RotateTowards":  blend(rotateTowards),
			"Normalize": func(L *lua.LState) int { // Unlike a vector's, this also changes the value itself.
				q := quaternion.single(L)
				*q = unitRotation(*q)
				return quaternion.push(L, *q)
			},
			"ToAngleAxis": func(L *lua.LState) int {
				degrees, axis := toAngleAxis(*quaternion.single(L))
				return api.Result(L, lua.LNumber(degrees)) + vector3.push(L, axis)
			},
		},
		operators: map[string]lua.LGFunction{"__mul": multiplyQuaternion},
	}
}

func multiplyQuaternion(L *lua.LState) int {
	switch a, b := L.Get(1), L.Get(2); {
	case quaternion.is(a) && quaternion.is(b):
		return quaternion.push(L, compose(unwrap(a).tuple, unwrap(b).tuple))
	case quaternion.is(a) && vector3.is(b):
		return vector3.push(L, rotate(unwrap(a).tuple, unwrap(b).tuple))
	}
	refuseOperands(L, "*", "use Quaternion * Vector3 or Quaternion * Quaternion")
	return 0
}

// blend returns a method that takes two rotations and a number.
func blend(between func(a, b tuple, n float64) tuple) lua.LGFunction {
	return func(L *lua.LState) int {
		a, b, n := *quaternion.check(L, 1), *quaternion.check(L, 2), checkNumber(L, 3)
		refuseSurplus(L, 3)
		return quaternion.push(L, between(a, b, n))
	}
}

// clamped keeps the fraction of an interpolation within 0 and 1.
func clamped(between func(a, b tuple, fraction float64) tuple) func(a, b tuple, fraction float64) tuple {
	return func(a, b tuple, fraction float64) tuple { return between(a, b, min(max(fraction, 0), 1)) }
}
