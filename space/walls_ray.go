package space

import "math"

// WallHit is the place where a ray meets a solid tile.
type WallHit struct {
	Time   float64 // the ray has come this many times its direction
	Point  Point
	Normal Point // points out of the face that was hit, along one axis
}

// Blocks reports whether a solid tile lies between two points, by the rules of Raycast. Either point may lie on
// the face of a wall.
func (w *Walls) Blocks(from, to Point) bool {
	hit, found := w.Raycast(from, Point{to.X - from.X, to.Y - from.Y}, 1)
	return found && hit.Time < 1
}

// Raycast returns the first solid tile on the way from + time*direction, for times from 0 to limit. It visits only
// the tiles of the map that lie on the way, however far off the start is, and limit may be infinite.
//
// A ray that only grazes a wall, along a face or at a corner, goes on. It is stopped in the seam between two solid
// tiles, and where two touch at their corners. A ray that starts inside a wall hits at once. A ray that has no
// direction, or is not finite, hits nothing.
func (w *Walls) Raycast(from, direction Point, limit float64) (hit WallHit, found bool) {
	if !isRay(from, direction) {
		return hit, false
	}
	x, y := tileWalk{from: from.X, speed: direction.X}, tileWalk{from: from.Y, speed: direction.Y}
	enterX, leaveX := x.span(w.width)
	enterY, leaveY := y.span(w.height)
	time := max(enterX, enterY, 0)
	if !(time <= min(leaveX, leaveY, limit, math.MaxFloat64)) {
		return hit, false
	}
	x.begin(time, w.width)
	y.begin(time, w.height)
	if w.fills(&x, &y) {
		openX, openY := x.onEdge() && !w.Solid(x.tile-x.step, y.tile), y.onEdge() && !w.Solid(x.tile, y.tile-y.step)
		return cornerHit(&x, &y, time, openX, openY), true
	}
	if x.lastTile != x.tile || y.lastTile != y.tile {
		return w.raycastAlongEdge(&x, &y, limit)
	}
	for limit = min(limit, math.MaxFloat64); x.left > 0 && y.left > 0; {
		switch {
		case x.next < y.next:
			if time = x.advance(); time <= limit && w.Solid(x.tile, y.tile) {
				return x.hit(&y, time), true
			}
		case y.next < x.next:
			if time = y.advance(); time <= limit && w.Solid(x.tile, y.tile) {
				return y.hit(&x, time).transposed(), true
			}
		default: // The ray goes exactly through a corner.
			openX, openY := !w.Solid(x.tile, y.tile+y.step), !w.Solid(x.tile+x.step, y.tile)
			x.advance()
			if time = y.advance(); time <= limit && (w.Solid(x.tile, y.tile) || !openX && !openY) {
				return cornerHit(&x, &y, time, openX, openY), true
			}
		}
		if time > limit {
			break
		}
	}
	return hit, false
}

// isRay reports whether a start and a direction are finite, and the direction is not zero.
func isRay(from, direction Point) bool {
	return from.X*0+from.Y*0+direction.X*0+direction.Y*0 == 0 && direction != Point{}
}

// fills reports whether the ray is inside a wall. On the line between two tiles, both must be solid.
func (w *Walls) fills(x, y *tileWalk) bool {
	return w.Solid(x.tile, y.tile) && w.Solid(x.lastTile, y.lastTile)
}

// raycastAlongEdge follows a ray that runs on the line between two rows or two columns. The ray is stopped where
// each of its two sides has a solid tile, just before that place or just after it.
func (w *Walls) raycastAlongEdge(x, y *tileWalk, limit float64) (hit WallHit, found bool) {
	along, across := x, y
	solid := func(side int) bool { return w.Solid(x.tile, side) }
	if x.speed == 0 {
		along, across = y, x
		solid = func(side int) bool { return w.Solid(side, y.tile) }
	}
	for along.left > 0 && along.next <= limit {
		one, other := solid(across.tile), solid(across.lastTile)
		time := along.advance()
		if (one || solid(across.tile)) && (other || solid(across.lastTile)) {
			if hit = along.hit(across, time); along == y {
				hit = hit.transposed()
			}
			return hit, true
		}
	}
	return hit, false
}

// cornerHit returns a hit that could be on a face across either axis. openX and openY say which of these faces
// have no wall before them. If that does not decide it, the face is the one that the ray meets more squarely.
func cornerHit(x, y *tileWalk, time float64, openX, openY bool) WallHit {
	hit := WallHit{Time: time, Point: Point{x.at(time), y.at(time)}}
	if openX && !openY || openX == openY && math.Abs(x.speed) >= math.Abs(y.speed) {
		hit.Normal.X = float64(-x.step)
	} else {
		hit.Normal.Y = float64(-y.step)
	}
	return hit
}

func (h WallHit) transposed() WallHit {
	return WallHit{h.Time, Point{h.Point.Y, h.Point.X}, Point{h.Normal.Y, h.Normal.X}}
}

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

// hit returns the hit on the face that advance has just crossed, with this axis as X.
func (a *tileWalk) hit(other *tileWalk, time float64) WallHit {
	return WallHit{time, Point{a.edge - float64(a.step), other.at(time)}, Point{X: float64(-a.step)}}
}
