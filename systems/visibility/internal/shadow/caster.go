package shadow

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// A block with this many rectangles or fewer is not worth the test of whether it can be skipped.
const fewRectangles = 3

// A Caster holds one thread's buffers. The zero value is ready for use.
type Caster struct {
	eye     space.Point
	ends    []end
	targets []target             // in order of sector
	starts  [4*sectors + 2]int32 // sector s is targets[starts[s]:starts[s+1]]
	reach   float64              // No target is farther from the eye on either axis.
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

// sort turns the ends into targets, with a counting sort like that of package grid. It also finds the reach.
func (c *Caster) sort() {
	c.targets = slices.Grow(c.targets[:0], len(c.ends))[:len(c.ends)]
	ends, eye, targets, starts := c.ends, c.eye, c.targets, &c.starts
	sum, reach := int32(0), int64(0)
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
		reach = max(reach, x, y)
	}
	c.reach = math.Float64frombits(uint64(reach))
}

// sweep hides the targets that are behind walls in a quadrant. It goes from the eye outwards, so it can skip most
// of the blocks that lie behind other walls.
func (c *Caster) sweep(o *Obstacles, quadrant int) {
	q := quarter{newAxis(c.eye.X, quadrant&1), newAxis(c.eye.Y, quadrant>>1), (*[sectors + 1]int32)(c.starts[quadrant*sectors:]), c.targets}
	nearest, columns := q.across.blocks(c.reach, o.across)
	row, rows := q.up.blocks(c.reach, len(o.bands))
	left := min(nearest, nearest+(columns-1)*q.across.step)
	for ; rows > 0 && columns > 0; row, rows = row+q.up.step, rows-1 {
		band := &o.bands[row]
		if !q.hasTargetBehind(blocksArea(left, columns, row)) {
			continue
		}
		if all := band.rectanglesOf(left, columns); len(all) <= fewRectangles*columns {
			q.hideBehind(all)
			continue
		}
		for i := range columns {
			if column := nearest + i*q.across.step; q.hasTargetBehind(blocksArea(column, 1, row)) {
				q.hideBehind(band.rectanglesOf(column, 1))
			}
		}
	}
}

// blocksArea returns the rectangle that some neighbouring blocks of a band cover.
func blocksArea(left, columns, row int) *rectangle {
	return &rectangle{
		x: [2]float32{float32(left * blockSide), float32((left + columns) * blockSide)},
		y: [2]float32{float32(row * blockSide), float32((row + 1) * blockSide)},
	}
}
