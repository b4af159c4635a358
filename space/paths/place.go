package paths

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// findPlace returns a place in a rough cell at which the body fits: the middle, or else the roomiest of some samples.
// The samples include the lines along the obstacles' sides, so a gap is found although no cell's middle lies in it.
func (l *lattice) findPlace(middle space.Point) (best space.Point, found bool) {
	ground := l.around(&l.body, middle, 1)
	if room := ground.room(middle, 0); room >= 0 || room < -l.side {
		return middle, room >= 0
	}
	xs, ys := make([]float64, 0, 16), make([]float64, 0, 16)
	for _, o := range ground.obstacles {
		box := o.box().Grown(l.body.outline.Extent().Plus(space.Point{X: l.side / 1024, Y: l.side / 1024}))
		xs, ys = append(xs, box.Min.X, box.Max.X), append(ys, box.Min.Y, box.Max.Y)
	}
	xs, ys = l.samples(xs, middle.X), l.samples(ys, middle.Y)
	var most, nearest float64
	for _, y := range ys {
		for _, x := range xs {
			p := space.Point{X: x, Y: y}
			room, away := ground.room(p, l.side/8), p.Minus(middle)
			if distance := away.Dot(away); room > most || room == most && (!found || distance < nearest) {
				best, most, nearest, found = p, room, distance, true
			}
		}
	}
	return best, found
}

// samples returns the coordinates to try on one axis of a cell, in ascending order: some that are evenly spread, and
// those of sides that lie in the cell. They are rounded as a Position is, so that a body can get exactly there.
func (l *lattice) samples(sides []float64, middle float64) []float64 {
	const maxSides = 8 // so that a heap of obstacles does not cost the cube of their number
	sides = slices.DeleteFunc(sides, func(at float64) bool { return math.Abs(at-middle) >= l.side/2 })
	slices.Sort(sides)
	if sides = slices.Compact(sides); len(sides) > maxSides {
		sides = slices.Delete(sides, maxSides/2, len(sides)-maxSides/2)
	}
	for _, share := range [...]float64{-15.0 / 32, -0.25, 0, 0.25, 15.0 / 32} {
		sides = append(sides, middle+float64(share*l.side))
	}
	for i, at := range sides {
		sides[i] = float64(float32(at))
	}
	slices.Sort(sides)
	return sides
}

// maxRings is how far from a point appendDoors looks, in cells.
const maxRings = 64

// An access says how a body gets between a point and the nodes that are its doors.
type access uint8

const (
	ownCell  access = iota // the one door is the node in the point's cell, and no obstacle is near
	roomy                  // patch.via leads to each door
	squeezed               // the body does not fit at the point, so only its centre has a straight way to each door
)

// appendDoors appends the nodes at which a way from or to a point joins the lattice. own is the node of the point's
// cell, or that of the nearest cell of an area if the point lies outside it.
func (l *lattice) appendDoors(doors []node, b *body, p space.Point, own node) ([]node, access) {
	if own.exists() && !own.isRough() {
		return append(doors, own), ownCell
	}
	first, ground := len(doors), l.around(b, p, 2)
	if ground.fits(p) {
		for i := range int32(9) {
			// Building a chunk looks up obstacles, which ends the life of a patch.
			if n := l.nodeBeside(own, cell{i%3 - 1, i/3 - 1}); n.exists() {
				doors = append(doors, n)
			}
		}
		ground = l.around(b, p, 2)
		kept := slices.DeleteFunc(doors[first:], func(n node) bool {
			_, found := ground.via(p, l.placeOf(n))
			return !found
		})
		if doors = doors[:first+len(kept)]; len(kept) > 0 {
			return doors, roomy
		}
	}
	return l.appendNearestInView(doors, b, p, own), squeezed
}

func (l *lattice) nodeBeside(n node, step cell) node {
	if c := n.plus(step); c.corner() != n.corner() {
		return l.nodeIn(c)
	}
	return node{n.plus(step), n.chunk}
}

// appendNearestInView appends the nodes in view of a point, from the first ring of cells around it that has any.
// From inside an obstacle it takes one ring more, so that there are doors on the obstacle's opposite sides.
func (l *lattice) appendNearestInView(doors []node, b *body, p space.Point, own node) []node {
	var holder float64
	for _, o := range l.around(b, p, 0).obstacles {
		if extent := o.outline.Extent(); o.holds(p) {
			holder = max(holder, extent.X, extent.Y)
		}
	}
	first, extent := len(doors), b.outline.Extent()
	last := int32(min((2*max(extent.X, extent.Y)+2*holder)/l.side+2, maxRings))
	for ring := int32(0); ring <= last; ring++ {
		for y := -ring; y <= ring; y++ {
			stride := 2 * ring
			if y == -ring || y == ring {
				stride = 1
			}
			for x := -ring; x <= ring; x += stride {
				if n := l.nodeBeside(own, cell{x, y}); n.exists() && l.terrain.inView(b.masks, p, l.placeOf(n)) {
					doors = append(doors, n)
				}
			}
		}
		l.terrain.work += 8 * int(ring)
		if len(doors) > first && holder == 0 {
			break
		} else if len(doors) > first {
			last = min(last, ring+1)
		}
	}
	return doors
}

// inView reports whether a mere point has a straight way from p, which may lie on the face of a wall, to another point.
func (t *terrain) inView(m masks, p, other space.Point) bool {
	way := other.Minus(p)
	speck := body{space.Outline{Half: space.Point{X: skin / 256, Y: skin / 256}}, m}
	return t.clear(&speck, p.Plus(way.Times(min(leastExtent/way.Length(), 1))), other)
}
