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
	w.skipOpenRows(&x, &y, limit)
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
			w.skipOpenRows(&x, &y, limit)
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

// skipOpenRows moves a walk past the rows in which the ray meets no solid tile, testing all of a row's tiles at once.
// It is only a short cut, and stops at whatever is in doubt: near a corner, or where the tiles are not in one word.
func (w *Walls) skipOpenRows(x, y *tileWalk, limit float64) {
	const doubt = 1e-6 // far more than the rounding of at, given that the start is not distant
	if y.step == 0 || math.Abs(x.from)+math.Abs(y.from) > 1e6 {
		return
	}
	at, slope := x.at(y.next), x.speed/math.Abs(y.speed) // at is where the ray leaves the row
	column, row, width := x.tile, y.tile, float64(w.width)
	for rows := (limit - y.next) * math.Abs(y.speed); rows > -1 && uint(row) < uint(w.height) && at > 0 && at < width; rows-- {
		next := int(at)
		low, high := min(column, next), max(column, next)
		if math.Abs(at-float64(next)-0.5) > 0.5-doubt || low>>6 != high>>6 ||
			w.words[row*w.stride+low>>6]>>(low&63)<<((63-high+low)&63) != 0 {
			break
		}
		column, row, at = next, row+y.step, at+slope
	}
	if row != y.tile {
		x.jump(column)
		y.jump(row - y.step)
	}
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
