package values

import (
	"math"

	"github.com/tickwire/tickwire/space/portable"
)

var identity = tuple{0, 0, 0, 1}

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

// fromToRotation returns the shortest rotation that turns one direction into another.
func fromToRotation(from, to tuple) tuple {
	from, to = from.normalized(), to.normalized()
	axis := from.cross(to)
	for _, other := range []tuple{right, up} { // Any perpendicular axis serves for opposite directions.
		if axis.length() < epsilon {
			axis = from.cross(other)
		}
	}
	return angleAxis(from.angle(to), axis)
}

// unitRotation scales a quaternion to length 1. One that is too short for that means no rotation.
func unitRotation(q tuple) tuple {
	if q.length() < epsilon {
		return identity
	}
	return q.normalized()
}

func inverse(q tuple) tuple { return tuple{0 - q[0], 0 - q[1], 0 - q[2], q[3]} }

// toAngleAxis undoes angleAxis. The angle is from 0 to 360.
func toAngleAxis(q tuple) (degrees float64, axis tuple) {
	q = unitRotation(q)
	axis = tuple{q[0], q[1], q[2]}
	sine := axis.length()
	if sine == 0 {
		return 0, right
	}
	return 2 * portable.Atan2(sine, q[3]) / radiansPerDegree, axis.times(1 / sine)
}

// eulerAngles undoes euler. Each angle is at least 0 and less than 360.
func eulerAngles(q tuple) tuple {
	q = unitRotation(q)
	ahead, side, top := rotate(q, forward), rotate(q, right), rotate(q, up)
	level := portable.Hypot(ahead[0], ahead[2])
	angles := tuple{portable.Atan2(-ahead[1], level), portable.Atan2(ahead[0], ahead[2]), portable.Atan2(side[1], top[1])}
	if level < epsilon { // Straight up or down, yaw and roll turn about the same axis, so the yaw stands for both.
		angles[1], angles[2] = portable.Atan2(-side[2], side[0]), 0
	}
	for i, radians := range angles {
		if angles[i] = radians / radiansPerDegree; math.Abs(angles[i]) < epsilon {
			angles[i] = 0
		} else if angles[i] < 0 {
			angles[i] += 360
		}
	}
	return angles
}

// nearSide returns b or its negative, whichever is closer to a. Both are the same rotation.
func nearSide(a, b tuple) tuple {
	if a.dot(b) < 0 {
		return tuple{}.minus(b)
	}
	return b
}

// turnBetween returns the shortest turn that leads from a to b, about an axis in a's frame.
func turnBetween(a, b tuple) (degrees float64, axis tuple) {
	return toAngleAxis(compose(inverse(a), nearSide(a, b)))
}

func degreesBetween(a, b tuple) float64 {
	degrees, _ := turnBetween(a, b)
	return degrees
}

func lerpRotation(a, b tuple, fraction float64) tuple {
	return unitRotation(a.plus(nearSide(a, b).minus(a).times(fraction)))
}

// slerp interpolates between two rotations at a steady angular speed.
func slerp(a, b tuple, fraction float64) tuple {
	degrees, axis := turnBetween(a, b)
	return compose(unitRotation(a), angleAxis(product(degrees, fraction), axis))
}

func rotateTowards(a, b tuple, maxDegrees float64) tuple {
	degrees, axis := turnBetween(a, b)
	if degrees <= maxDegrees {
		return b
	}
	return compose(unitRotation(a), angleAxis(maxDegrees, axis))
}
