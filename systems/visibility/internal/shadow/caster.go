package shadow

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// A Caster holds one thread's buffers. The zero value is ready for use.
type Caster struct {
	eye     space.Point
	ends    []end
	targets []target             // in order of sector
	starts  [4*sectors + 2]int32 // sector s is targets[starts[s]:starts[s+1]]
	pending []int32              // the targets of a quadrant that the remaining bands may hide
	seen    []bool
}

// An end is a point at which an object may be seen.
type end struct {
	space.Point
	direction int64 // from the eye
	object    int32
	sector    uint8 // counted through all quadrants
}

// Cast reports whether the eye sees each object, which is an index of places. The result is valid until the next call.
func (c *Caster) Cast(o *Obstacles, eye Place, places []Place, objects []uint32) []bool {
	c.seen = slices.Grow(c.seen[:0], len(objects))[:len(objects)]
	clear(c.seen)
	if eye.inWall {
		for i, object := range objects {
			c.seen[i] = places[object].point == eye.point // They are in the same tile.
		}
	}
	c.listEnds(places, objects)
	for _, c.eye = range eye.appendEnds(make([]space.Point, 0, len(sides))) {
		c.aim()
		c.sort()
		for quadrant := range 4 {
			c.sweep(o, quadrant)
		}
		seen, targets := c.seen, c.targets
		for i := range targets {
			wasSeen, isSeen := seen[targets[i].object], !targets[i].isHidden()
			seen[targets[i].object] = wasSeen || isSeen
		}
	}
	return c.seen
}

func (c *Caster) listEnds(places []Place, objects []uint32) {
	ends := c.ends[:0]
	for i, object := range objects {
		if place := &places[object]; !place.inWall { // This is the usual case, and much quicker without appendEnds.
			ends = append(ends, end{Point: place.point, object: int32(i)})
		} else {
			for _, point := range place.appendEnds(make([]space.Point, 0, len(sides))) {
				ends = append(ends, end{Point: point, object: int32(i)})
			}
		}
	}
	c.ends = ends
}

// aim finds the direction of each end, and counts sector s in starts[s+2].
func (c *Caster) aim() {
	ends, eye, starts := c.ends, c.eye, &c.starts
	clear(starts[:])
	for i := range ends {
		e := &ends[i]
		x, y := e.X-eye.X, e.Y-eye.Y
		quadrant := math.Float64bits(x)>>63 | math.Float64bits(y)>>63<<1
		e.direction = direction(math.Abs(x), math.Abs(y))
		e.sector = uint8(quadrant)*sectors + uint8(sectorOf(e.direction))
		starts[int(e.sector)+2]++
	}
}

// sort turns the ends into targets, with a counting sort like that of package grid.
func (c *Caster) sort() {
	c.targets = slices.Grow(c.targets[:0], len(c.ends))[:len(c.ends)]
	ends, eye, targets, starts := c.ends, c.eye, c.targets, &c.starts
	sum := int32(0)
	for i := range starts {
		sum += starts[i]
		starts[i] = sum
	}
	for i := range ends {
		e := &ends[i]
		x, y := ordinal(math.Abs(e.X-eye.X)), ordinal(math.Abs(e.Y-eye.Y))
		next := &starts[int(e.sector)+1]
		targets[*next] = target{x, y, e.direction, int(e.object)}
		*next++
	}
}

// sweep hides the targets that are behind walls in a quadrant. It goes from the eye outwards, band by band, and only
// as far as the targets that are not yet hidden. So it skips most of the walls that lie behind other walls.
func (c *Caster) sweep(o *Obstacles, quadrant int) {
	q := quarter{newAxis(c.eye.X, quadrant&1), newAxis(c.eye.Y, quadrant>>1), (*[sectors + 1]int32)(c.starts[quadrant*sectors:]), c.targets}
	pending := c.pending[:0]
	for i := q.starts[0]; i < q.starts[sectors]; i++ {
		pending = append(pending, i)
	}
	c.pending = pending
	for row, rows := q.up.blocks(math.Inf(1), len(o.bands)); rows > 0; row, rows = row+q.up.step, rows-1 {
		var reach float64
		near, _ := q.up.span(&blockArea(0, row).y)
		if pending, reach = q.keepBeyond(pending, max(near, 0)); len(pending) == 0 {
			return
		}
		q.hideBehindBand(&o.bands[row], row, reach)
	}
}
