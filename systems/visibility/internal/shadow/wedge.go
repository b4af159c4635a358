package shadow

import "math"

// sectors is how many ranges of directions a quadrant is divided into. A set of sectors fits a uint64.
const sectors = 64

// direction returns a number that grows with the angle of a vector that has no negative coordinate. Its whole
// part is the vector's sector.
func direction(x, y float64) float64 {
	const tiny = 1e-300 // It gives the zero vector a direction.
	return y * (sectors - 0.001) / (x + y + tiny)
}

// An axis turns coordinates into distances from the eye, in one of the two directions.
type axis struct {
	eye, sign float64
	step      int // the sign as an integer
	near      int // which of a rectangle's two edges is nearer
}

// newAxis returns the axis towards higher coordinates if mirrored is 0, and towards lower ones if it is 1.
func newAxis(eye float64, mirrored int) axis {
	return axis{eye, float64(1 - 2*mirrored), 1 - 2*mirrored, mirrored}
}

// blocks returns the nearest of the map's blocks along the axis, and how many of them are within reach.
func (a axis) blocks(reach float64, total int) (nearest, count int) {
	low, high := a.eye, a.eye+reach
	if a.step < 0 {
		low, high = a.eye-reach, a.eye
	}
	first, last := max(math.Floor(low/blockSide), 0), min(math.Floor(high/blockSide), float64(total-1))
	switch {
	case first > last:
		return 0, 0
	case a.step < 0:
		return int(last), int(last-first) + 1
	}
	return int(first), int(last-first) + 1
}

// A span is the distances of a rectangle's edges along an axis. What lies behind the eye is cut off at near.
type span struct{ near, far float64 }

func (a axis) span(edges *[2]float32) span {
	s := span{(float64(edges[a.near&1]) - a.eye) * a.sign, (float64(edges[^a.near&1]) - a.eye) * a.sign}
	if s.near < 0 {
		s.near = 0
	}
	return s
}

// A wedge is a rectangle in a quadrant, together with the shadow that it casts.
type wedge struct{ x, y span }

// sectors returns a set that has every sector that the wedge touches.
func (w wedge) sectors() uint64 {
	const slack = 1e-9 // It covers the rounding of direction.
	first, last := int(direction(w.x.far, w.y.near)-slack), int(direction(w.x.near, w.y.far)+slack)
	return 2<<(uint(last)%sectors) - 1<<(uint(first)%sectors)
}

// holds reports whether the line from the eye to a target touches the rectangle.
func (w wedge) holds(t *target) bool {
	return t.x >= w.x.near && t.y >= w.y.near && t.y*w.x.far >= t.x*w.y.near && t.y*w.x.near <= t.x*w.y.far
}
