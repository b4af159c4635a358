package shadow

import "math"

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
func (a *axis) blocks(reach float64, total int) (nearest, count int) {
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

// span returns the distances of a rectangle's edges. They are negative behind the eye.
func (a *axis) span(edges *[2]float32) (near, far float64) {
	return (float64(edges[a.near&1]) - a.eye) * a.sign, (float64(edges[^a.near&1]) - a.eye) * a.sign
}
