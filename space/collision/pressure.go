package collision

import (
	"cmp"
	"math"

	"github.com/tickwire/tickwire/space"
)

// pressure is what the bodies that overlap a mover at the end of its route do to it. It is the same in whichever
// order they are added.
type pressure struct {
	pushes  int32
	pushSum point
	retreat point   // the longest part of its own way that the body has to take back
	impact  float64 // the greatest speed at which the body ran into another
	normal  point   // that of the other's surface
}

// press pushes two bodies apart if they end up overlapping. Only a mover yields.
func press(a, b *body) {
	offset, slack := a.end.Minus(b.end), a.slack+b.slack
	var gap float64
	var normal point
	if outline := a.outline.Plus(b.outline); outline.Half == (point{}) && offset != (point{}) {
		// Two circles give the same bits in either order, and are the common case.
		distance := offset.Length()
		gap, normal = distance-outline.Radius, offset.Times(1/distance)
	} else {
		if a.entity > b.entity {
			a, b, offset = b, a, b.end.Minus(a.end)
		}
		if gap, normal = outline.Gap(offset); offset == (point{}) {
			normal = space.Scatter(uint64(a.entity), uint64(b.entity))
		}
	}
	if gap > slack {
		return
	}
	opposite := normal.Times(-1)
	if a.role == pusher || b.role == pusher {
		if gap < -slack { // The one that is not a mover ignores its push.
			a.push(normal.Times(-gap))
			b.push(opposite.Times(-gap))
		}
		return
	}
	if a.endVelocity.Minus(b.endVelocity).Dot(normal) < 0 {
		a.runInto(normal)
		b.runInto(opposite)
	}
	if gap >= -slack {
		return
	}
	depth := -gap
	// Past their give, bodies take back their own advance. Otherwise a crowd could squeeze its front row flat.
	if excess := depth - give(a, b); excess > 0 {
		advanceA, advanceB := max(a.start.Minus(a.end).Dot(normal), 0), max(b.start.Minus(b.end).Dot(opposite), 0)
		if both := advanceA + advanceB; both > 0 {
			back := min(excess, both)
			a.retreatBy(normal.Times(back * advanceA / both))
			b.retreatBy(opposite.Times(back * advanceB / both))
			depth -= back
		}
	}
	a.push(normal.Times(depth / 2))
	b.push(opposite.Times(depth / 2))
}

func (p *pressure) push(by point) {
	// Adding and subtracting this rounds to a multiple of 2^-24, and sums of those are exact in any order.
	const coarse = 0x1.8p28
	p.pushSum.X += by.X + coarse - coarse
	p.pushSum.Y += by.Y + coarse - coarse
	p.pushes++
}

func (p *pressure) retreatBy(way point) {
	if outranks(way.Dot(way), way, p.retreat.Dot(p.retreat), p.retreat) {
		p.retreat = way
	}
}

func (b *body) runInto(normal point) {
	if impact := -b.endVelocity.Dot(normal); impact > 0 {
		b.blocked |= sideFacing(normal)
		if outranks(impact, normal, b.impact, b.normal) {
			b.impact, b.normal = impact, normal
		}
	}
}

// outranks compares two amounts, and breaks a tie by their directions.
func outranks(amount float64, direction point, other float64, otherDirection point) bool {
	if amount != other {
		return amount > other
	}
	return cmp.Or(cmp.Compare(direction.Y, otherDirection.Y), cmp.Compare(direction.X, otherDirection.X)) > 0
}

// yield moves and turns a mover as its pressure says. The plain sum of the pushes would overshoot and make a crowd
// shake, and their mean would take seconds to spread a pile, so it takes something in between.
func (s *scene) yield(b *body) {
	if b.impact > 0 {
		b.endVelocity = b.respond(b.endVelocity, b.normal)
	}
	if b.pushes > 0 {
		b.end = s.shift(b, b.pushSum.Times(1/math.Sqrt(float64(b.pushes))).Plus(b.retreat))
	}
}
