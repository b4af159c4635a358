package space

import "math"

// A tileWalk follows a ray from tile to tile on one axis.
type tileWalk struct {
	from, speed float64
	tile, step  int
	lastTile    int     // at the start, the same as tile, or the tile before it if the ray stays on the line between them
	left        int     // the steps until the ray has left the map
	edge        float64 // where the ray leaves the tile
	next        float64 // the time at which it does
}

// span returns the times between which the ray is within one tile of the map. A walk that starts in this margin
// has corrected the rounding of its first tile before it meets a wall.
func (a *tileWalk) span(size int) (enter, leave float64) {
	return timesBetween(a.from, a.speed, -1, float64(size+1))
}

// timesBetween returns the times between which from + time*speed lies from low to high. If it never does, enter > leave.
func timesBetween(from, speed, low, high float64) (enter, leave float64) {
	switch {
	case speed > 0:
		return (low - from) / speed, (high - from) / speed
	case speed < 0:
		return (high - from) / speed, (low - from) / speed
	case from < low || from > high:
		return math.Inf(1), math.Inf(-1)
	}
	return math.Inf(-1), math.Inf(1)
}

func (a *tileWalk) at(time float64) float64 { return a.from + float64(time*a.speed) }

// begin finds the tile that the ray is in just after a time.
func (a *tileWalk) begin(time float64, size int) {
	at := min(max(a.at(time), -1), float64(size+1))
	if enter, _ := a.span(size); time == enter { // From far away, the sum is too coarse to find the margin.
		at = min(max(a.from, -1), float64(size+1))
	}
	below, above := int(math.Ceil(at))-1, int(math.Floor(at))
	switch {
	case a.speed > 0:
		a.tile, a.lastTile, a.step, a.left, a.edge = above, above, 1, size+1-above, float64(above+1)
	case a.speed < 0:
		a.tile, a.lastTile, a.step, a.left, a.edge = below, below, -1, below+2, float64(below)
	default:
		a.tile, a.lastTile, a.left, a.next = above, below, 1, math.Inf(1)
		return
	}
	a.next = (a.edge - a.from) / a.speed
}

// onEdge reports whether the ray starts on the line by which it enters its first tile.
func (a *tileWalk) onEdge() bool { return a.step != 0 && a.from == a.edge-float64(a.step) }

// advance steps into the next tile, and returns the time of the step. Each time is worked out from the ray's start,
// so that errors do not add up, and a ray through a corner reaches both of its lines at the same time.
func (a *tileWalk) advance() (time float64) {
	time = a.next
	a.tile, a.left, a.edge = a.tile+a.step, a.left-1, a.edge+float64(a.step)
	a.next = (a.edge - a.from) / a.speed
	return time
}

// jump goes on to a later tile of the way.
func (a *tileWalk) jump(tile int) {
	if steps := tile - a.tile; steps != 0 {
		a.tile, a.left, a.edge = tile, a.left-steps*a.step, a.edge+float64(steps)
		a.next = (a.edge - a.from) / a.speed
	}
}

// hit returns the hit on the face that advance has just crossed, with this axis as X.
func (a *tileWalk) hit(other *tileWalk, time float64) WallHit {
	return WallHit{time, Point{a.edge - float64(a.step), other.at(time)}, Point{X: float64(-a.step)}}
}
