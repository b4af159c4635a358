package shadow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// A Caster holds one thread's buffers. The zero value is ready for use.
type Caster struct {
	eye       space.Point
	targets   []target // targets[0] is unused, so that 0 can end a list
	quadrants [4]quadrant
	seen      []bool
}

// A target is the far end of a line of sight. It is relative to the eye, and mirrored so that x and y are not negative.
type target struct {
	x, y   float64
	next   int32 // the next target of the same sector
	object int32
}

// A quadrant holds the targets that no wall has hidden so far, in a quarter of the plane around the eye.
// Bit 0 of its index is set if x is mirrored, and bit 1 if y is.
type quadrant struct {
	first    [sectors]int32 // the first target of each sector
	occupied uint64         // a bit for each sector that has a target
}

// Cast reports for each of the objects whether the eye sees it. The result is valid until the next call.
func (c *Caster) Cast(o *Obstacles, eye Place, objects []Place) []bool {
	c.seen = slices.Grow(c.seen[:0], len(objects))[:len(objects)]
	clear(c.seen)
	if eye.inWall {
		for i := range objects {
			c.seen[i] = objects[i].point == eye.point // They are in the same tile.
		}
	}
	for c.eye = range eye.ends {
		reach := c.aim(objects)
		for i := range c.quadrants {
			c.sweep(o, i, reach)
			c.collect(&c.quadrants[i])
		}
	}
	return c.seen
}

// aim puts the objects into the quadrants, and returns a distance that no target exceeds on either axis.
func (c *Caster) aim(objects []Place) (reach float64) {
	c.targets = append(c.targets[:0], target{})
	for i := range objects {
		for end := range objects[i].ends {
			x, y := end.X-c.eye.X, end.Y-c.eye.Y
			q := &c.quadrants[math.Float64bits(x)>>63|math.Float64bits(y)>>63<<1]
			x, y = math.Abs(x), math.Abs(y)
			sector := uint(int(direction(x, y))) % sectors
			c.targets = append(c.targets, target{x, y, q.first[sector], int32(i)})
			q.first[sector], q.occupied = int32(len(c.targets)-1), q.occupied|1<<sector
			if x > reach || y > reach {
				reach = max(x, y)
			}
		}
	}
	return reach
}

// sweep removes the hidden targets of a quadrant. It visits the blocks from the eye outwards, so it can skip most
// of the blocks that lie behind walls.
func (c *Caster) sweep(o *Obstacles, index int, reach float64) {
	q, across, up := &c.quadrants[index], newAxis(c.eye.X, index&1), newAxis(c.eye.Y, index>>1)
	firstColumn, columns := across.blocks(reach, o.across)
	row, rows := up.blocks(reach, o.down)
	for ; rows > 0 && q.occupied != 0; row, rows = row+up.step, rows-1 {
		for i := range columns {
			column := firstColumn + i*across.step
			walls := o.blocks[row*o.across+column]
			if len(walls) > 2 && !c.hasTargetIn(q, wedge{across.span(blockEdges(column)), up.span(blockEdges(row))}) {
				continue
			}
			for i := range walls {
				if w := (wedge{across.span(&walls[i].x), up.span(&walls[i].y)}); w.x.far > 0 && w.y.far > 0 {
					c.removeTargetsIn(q, w)
				}
			}
		}
	}
}

func blockEdges(block int) *[2]float32 {
	return &[2]float32{float32(block * blockSide), float32((block + 1) * blockSide)}
}

func (c *Caster) hasTargetIn(q *quadrant, w wedge) bool {
	for set := q.occupied & w.sectors(); set != 0; set &= set - 1 {
		for i := q.first[bits.TrailingZeros64(set)%sectors]; i != 0; i = c.targets[i].next {
			if w.holds(&c.targets[i]) {
				return true
			}
		}
	}
	return false
}

func (c *Caster) removeTargetsIn(q *quadrant, w wedge) {
	for set := q.occupied & w.sectors(); set != 0; set &= set - 1 {
		sector := bits.TrailingZeros64(set) % sectors
		for link := &q.first[sector]; *link != 0; {
			if t := &c.targets[*link]; w.holds(t) {
				*link = t.next
			} else {
				link = &t.next
			}
		}
		if q.first[sector] == 0 {
			q.occupied &^= 1 << sector
		}
	}
}

// collect marks the objects of the remaining targets as seen, and empties the quadrant.
func (c *Caster) collect(q *quadrant) {
	for ; q.occupied != 0; q.occupied &= q.occupied - 1 {
		first := &q.first[bits.TrailingZeros64(q.occupied)%sectors]
		for ; *first != 0; *first = c.targets[*first].next {
			c.seen[c.targets[*first].object] = true
		}
	}
}
