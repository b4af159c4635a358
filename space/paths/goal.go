package paths

import (
	"math"

	"github.com/tickwire/tickwire/space"
)

// A goal steers bodies of one kind to one point, for one tick. What it answers depends only on where a body is, and
// following the answers always makes progress, so a seeker needs no memory and never dithers.
type goal struct {
	at      space.Point
	body    body
	seekers *seekers
	heldUp  bool // the body that is being steered is solid, and has hardly moved

	// These are set when the first body has no straight way.
	lattice *lattice
	field   *field
	access  access
	last    cell        // the cell of the goal
	slack   space.Point // how far the body may be from a node, and still be within the node's tiles
	near    float64     // the distance of the farthest door
}

// aim returns the point that a body should head for, and not pass in this tick. It is the body's own place if there
// is no way. stride is how far the body can go in the tick.
func (g *goal) aim(from space.Point, stride float64) space.Point {
	t := &g.seekers.finder.terrain
	if t.clear(&g.body, from, g.at) {
		return g.at
	}
	if g.lattice == nil {
		g.lattice = g.seekers.finder.latticeFor(g.body)
		g.last = g.lattice.bounds.nearest(g.lattice.cellAt(g.at))
	}
	l := g.lattice
	own := l.bounds.nearest(l.cellAt(from))
	if cellsApart(own, g.last) > l.reach {
		return g.aimFromAfar(from, stride)
	}
	if g.field == nil {
		g.findField(own)
	}
	if next, isNear := g.lastStep(from, own); isNear {
		return next
	}
	here := g.field.spotAt(own)
	if !l.smooth || !g.field.knows(here) {
		if n := (node{own, here.page.chunk}); !n.exists() || n.isRough() {
			return g.aimOnRoughGround(from, n, stride)
		}
		if !g.field.settle(here) {
			return from
		}
	}
	if here.distance() == 0 {
		return l.middleOf(own)
	}
	return g.aimAtNext(from, own, here, stride)
}

// aimFromAfar steers a body that is beyond the reach of the goal's field.
func (g *goal) aimFromAfar(from space.Point, stride float64) space.Point {
	halfway, found := g.lattice.halfway(&g.body, from, g.at)
	if !found {
		return from
	}
	nearer := goal{at: halfway, body: g.body, seekers: g.seekers}
	defer nearer.release()
	return nearer.aim(from, stride)
}

// release gives the goal's field back to the cache.
func (g *goal) release() {
	if g.field != nil {
		g.seekers.fields.release(g.lattice, g.last)
		g.field = nil
	}
}

func (g *goal) findField(focus cell) {
	l, s := g.lattice, g.seekers
	s.doors, g.access = l.appendDoors(s.doors[:0], &g.body, g.at, l.nodeIn(g.last))
	g.slack = space.Point{X: float64(l.across.x), Y: float64(l.across.y)}.Times(0.5).Minus(g.body.outline.Extent())
	for _, door := range s.doors {
		g.near = max(g.near, l.placeOf(door).Minus(g.at).Length())
	}
	g.field = s.fields.get(l, s.doors, g.last, focus)
}

// lastStep steers a body that is so near the goal that the field has no more to say.
func (g *goal) lastStep(from space.Point, own cell) (next space.Point, isNear bool) {
	if g.access == ownCell {
		return g.at, own == g.last
	}
	if g.at.Minus(from).Length() > g.near+g.lattice.side/64 {
		return from, false
	}
	if g.access == roomy {
		return g.via(from, g.at)
	}
	return g.at, g.lattice.terrain.inView(g.body.masks, g.at, from)
}

func (g *goal) via(from, to space.Point) (next space.Point, found bool) {
	ground := g.lattice.terrain.patch(&g.body, space.BoxBetween(from, to))
	return ground.via(from, to)
}

// aimOnRoughGround heads for the door of a body's place that is nearest to the goal.
func (g *goal) aimOnRoughGround(from space.Point, own node, stride float64) space.Point {
	l, s := g.lattice, g.seekers
	s.doors, _ = l.appendDoors(s.doors[:0], &g.body, from, own)
	var best spot
	least := uint32(math.MaxUint32)
	for _, door := range s.doors {
		if at := g.field.spotAt(door.cell); g.field.settle(at) && at.distance() < least {
			best, least = at, at.distance()
		}
	}
	if best.page == nil {
		return from
	}
	if bend, found := g.via(from, l.placeOf(best.node())); found && bend != l.placeOf(best.node()) {
		return bend
	}
	return g.lookAhead(from, best, stride)
}

// lookAhead returns the place of a node, or of a later one if the body would get past the first in this tick.
func (g *goal) lookAhead(from space.Point, at spot, stride float64) space.Point {
	l, s := g.lattice, g.seekers
	p := l.placeOf(at.node())
	s.ahead = append(s.ahead[:0], p)
	for length := p.Minus(from).Length(); length < 1.5*stride && at.distance() > 0; {
		at = at.next()
		next := l.placeOf(at.node())
		p, length, s.ahead = next, length+next.Minus(p).Length(), append(s.ahead, next)
	}
	return s.ahead[l.terrain.farthestClear(&g.body, from, s.ahead)]
}
