package shadow

import (
	"math"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

// A Caster holds one thread's buffers. The zero value is ready for use.
type Caster struct {
	// The plane around an eye has four quadrants. Bit 0 of a quadrant's number is set if it lies towards lower x, and
	// bit 1 if it lies towards lower y. Each is mirrored, so that no coordinate in it is negative.
	targets [4][]target // by quadrant
	sieve   sieve
	seen    []target // the targets that no wall hides
}

// A target is the far end of a line of sight.
type target struct {
	x, y float64 // the distances from the eye
	hit  int     // which of the hits it belongs to
}

// AppendSeen appends the hits that the eye sees, in no useful order. places holds their places by entity index.
// A hit may be appended several times if it or the eye is in a wall.
func (c *Caster) AppendSeen(dst []grid.Hit, o *Obstacles, eye Place, places []Place, hits []grid.Hit) []grid.Hit {
	if eye.inWall {
		for _, hit := range hits {
			if places[hit.Entity.Index()].point == eye.point { // They are in the same tile.
				dst = append(dst, hit)
			}
		}
	}
	for _, from := range eye.appendEnds(make([]space.Point, 0, len(sides))) {
		c.aim(from, places, hits)
		for quadrant, targets := range c.targets {
			c.sweep(o, newAxis(from.X, quadrant&1), newAxis(from.Y, quadrant>>1), targets)
			c.targets[quadrant] = targets[:0]
		}
	}
	for _, t := range c.seen {
		dst = append(dst, hits[t.hit])
	}
	c.seen = c.seen[:0]
	return dst
}

// aim lists the targets of each quadrant.
func (c *Caster) aim(from space.Point, places []Place, hits []grid.Hit) {
	add := func(end space.Point, hit int) {
		x, y := end.X-from.X, end.Y-from.Y
		targets := &c.targets[math.Float64bits(x)>>63|math.Float64bits(y)>>63<<1]
		*targets = append(*targets, target{math.Abs(x), math.Abs(y), hit})
	}
	for i := range hits {
		if place := &places[hits[i].Entity.Index()]; !place.inWall { // This is the usual case, and much quicker without appendEnds.
			add(place.point, i)
		} else {
			for _, end := range place.appendEnds(make([]space.Point, 0, len(sides))) {
				add(end, i)
			}
		}
	}
}

// sweep adds the visible targets of a quadrant to seen. It goes from the eye outwards, band by band, and only as
// far as the targets that are still in doubt. So it skips most of the walls that lie behind other walls.
func (c *Caster) sweep(o *Obstacles, across, up axis, targets []target) {
	s, reach := &c.sieve, reachOf(targets)
	for row, rows := up.blocks(reach.Y, len(o.bands)); rows > 0 && len(targets) > 0; row, rows = row+up.step, rows-1 {
		near, far := up.span(&[2]float32{float32(row * blockSide), float32((row + 1) * blockSide)})
		if near > reach.Y {
			break
		}
		hasSifted := false
		for rest := o.bands[row].within(&across, reach.X); len(rest) > 0; {
			if rest = s.fill(rest, across, up, reach); s.isFull() {
				targets, hasSifted = s.sift(targets, reach), true
			}
		}
		if hasSifted { // Walls are dense here, so it pays to narrow the search.
			targets = c.acceptNearer(s.sift(targets, reach), far)
			reach = reachOf(targets)
		}
	}
	c.seen = append(c.seen, s.sift(targets, reach)...)
}

// acceptNearer adds the targets that are less than a distance away on the y axis to seen, and returns the others.
func (c *Caster) acceptNearer(targets []target, distance float64) []target {
	others := targets[:0]
	for _, t := range targets {
		if t.y < distance {
			c.seen = append(c.seen, t)
		} else {
			others = append(others, t)
		}
	}
	return others
}

// reachOf returns the greatest distance of the targets on each axis.
func reachOf(targets []target) space.Point {
	var x, y int64
	for i := range targets {
		x, y = max(x, ordinal(targets[i].x)), max(y, ordinal(targets[i].y))
	}
	return space.Point{X: fromOrdinal(x), Y: fromOrdinal(y)}
}
