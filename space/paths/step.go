package paths

import (
	"math"

	"github.com/tickwire/tickwire/space"
)

// aimAtNext heads from a cell that is not rough for the next node, or else lines the body up for that step.
func (g *goal) aimAtNext(from space.Point, own cell, here spot, stride float64) space.Point {
	l, d := g.lattice, here.direction()
	middle, next := l.middleOf(own), l.middleOf(own.plus(directions[d]))
	// A crowd may never let a body line up exactly, but a circle slides round the corner.
	slides := g.heldUp && g.body.outline.Radius > 0
	if !l.smooth && here.next().node().isRough() {
		place := l.placeOf(here.next().node())
		if p, found := g.via(from, place); found {
			return p
		}
		if slides && l.terrain.clear(&g.body, middle, place) {
			return place
		}
		return middle
	}
	if g.isInLane(from.Minus(middle), d) || l.terrain.clear(&g.body, from, next) {
		if way := next.Minus(from); way.Dot(way) >= float64(stride*stride) {
			return next
		}
		return g.lookAhead(from, here.next(), stride)
	}
	if slides {
		return next
	}
	// A body keeps what it has gained towards the next node. If all made for the middle, a crowd would lock round it.
	lane := space.BoxBetween(middle, next)
	return space.Point{X: min(max(from.X, lane.Min.X), lane.Max.X), Y: min(max(from.Y, lane.Min.Y), lane.Max.Y)}
}

// isInLane reports whether a body that is off a cell's middle takes a step along an axis, and is so near the
// middle of its lane that it cannot meet a tile. That is usual in corridors, and quicker to tell than clear.
func (g *goal) isInLane(off space.Point, d uint32) bool {
	spare := [2]float64{g.slack.Y - math.Abs(off.Y), g.slack.X - math.Abs(off.X)}
	return d < 4 && spare[d>>1&1] >= 0
}
