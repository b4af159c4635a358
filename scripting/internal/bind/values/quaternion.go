package values

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/space/portable"
)

var identity = tuple{0, 0, 0, 1}

func quaternionClass() *class {
	return &class{
		kind:      quaternion,
		fields:    []string{"x", "y", "z", "w"},
		defaults:  identity,
		constants: map[string]tuple{"identity": identity},
		makers: map[string]lua.LGFunction{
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
		methods:   map[string]lua.LGFunction{"Dot": quaternion.measure(tuple.dot)},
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

// compose returns the rotation that does b, then a.
func compose(a, b tuple) tuple {
	q := a.times(b[3]).plus(b.times(a[3])).plus(a.cross(b))
	q[3] = product(a[3], b[3]) - product(a[0], b[0]) - product(a[1], b[1]) - product(a[2], b[2])
	return q
}

func rotate(q, v tuple) tuple {
	twice := q.cross(v).times(2)
	v = v.plus(twice.times(q[3])).plus(q.cross(twice))
	return tuple{v[0], v[1], v[2]}
}

func angleAxis(degrees float64, axis tuple) tuple {
	if axis.length() < epsilon {
		return identity
	}
	half := degrees * radiansPerDegree / 2
	q := axis.normalized().times(portable.Sin(half))
	q[3] = portable.Cos(half)
	return q
}

// euler returns the rotation by the given angles about the z axis, then the x axis, then the y axis.
func euler(degrees tuple) tuple {
	return compose(angleAxis(degrees[1], up), compose(angleAxis(degrees[0], right), angleAxis(degrees[2], forward)))
}

// lookRotation returns the rotation that points the forward axis along direction, and then rolls to bring the up
// axis as close to upwards as possible. If direction and upwards are parallel, there is no roll.
func lookRotation(direction, upwards tuple) tuple {
	d := direction.normalized()
	if d == (tuple{}) {
		return identity
	}
	pitch, yaw := portable.Atan2(-d[1], portable.Hypot(d[0], d[2])), portable.Atan2(d[0], d[2])
	aim := euler(tuple{pitch, yaw}.times(1 / radiansPerDegree))
	upwards = upwards.normalized()
	x, y := upwards.dot(rotate(aim, right)), upwards.dot(rotate(aim, up))
	if portable.Hypot(x, y) < epsilon {
		return aim
	}
	return compose(aim, angleAxis(portable.Atan2(-x, y)/radiansPerDegree, forward))
}
