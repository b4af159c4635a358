package values

import (
	"math"

	"github.com/tickwire/tickwire/space/portable"
)

// epsilon is the length below which a vector or a difference counts as zero.
const epsilon = 1e-5

const radiansPerDegree = math.Pi / 180

// A tuple holds the fields of a value of any type. The fields that a type lacks are zero, so that
// the same arithmetic serves all types.
type tuple [4]float64

func (a tuple) plus(b tuple) tuple       { return tuple{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]} }
func (a tuple) minus(b tuple) tuple      { return tuple{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]} }
func (a tuple) length() float64          { return math.Sqrt(a.dot(a)) }
func (a tuple) distance(b tuple) float64 { return a.minus(b).length() }
func (a tuple) equals(b tuple) bool      { return a == b || a.distance(b) < epsilon }

// product rounds a product, so that no processor fuses it with a sum, and all give the same bits.
func product(x, y float64) float64 { return float64(x * y) }

func (a tuple) times(s float64) tuple {
	return tuple{product(a[0], s), product(a[1], s), product(a[2], s), product(a[3], s)}
}

func (a tuple) dot(b tuple) float64 {
	return product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2]) + product(a[3], b[3])
}

func (a tuple) cross(b tuple) tuple {
	return tuple{product(a[1], b[2]) - product(a[2], b[1]), product(a[2], b[0]) - product(a[0], b[2]), product(a[0], b[1]) - product(a[1], b[0])}
}

// lerp interpolates linearly. It clamps the fraction to between 0 and 1.
func (a tuple) lerp(b tuple, fraction float64) tuple {
	if fraction >= 1 {
		return b
	}
	return a.plus(b.minus(a).times(max(0, fraction)))
}

// normalized returns the vector scaled to length 1, or zero for a vector that is too short to have a direction.
func (a tuple) normalized() tuple {
	length := a.length()
	if length < epsilon {
		return tuple{}
	}
	return tuple{a[0] / length, a[1] / length, a[2] / length, a[3] / length}
}

// angle returns the angle between two vectors in degrees, or 0 if either vector has no direction.
func (a tuple) angle(b tuple) float64 {
	if a.length() < epsilon || b.length() < epsilon {
		return 0
	}
	return portable.Atan2(a.cross(b).length(), a.dot(b)) / radiansPerDegree
}
