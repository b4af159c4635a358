package collision

import (
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

type point = space.Point

// A role says how a collider takes part in a step.
type role uint8

const (
	ghost  role = iota // passes through everything
	fixed              // has no Velocity
	pusher             // moves, and is never blocked
	mover              // slides or bounces
)

// A body is a collider during one step. Times are fractions of the tick, from 0 to 1.
type body struct {
	entity  ecs.Entity
	outline space.Outline
	slack   float64
	start   point
	route
	kind
	bounces bool
	swept   bool  // the body travels against the other movers' routes
	due     bool  // it does so in the next round
	travels uint8 // how often it has done so
	member  int32 // its number in its layer
	pressure

	position *components.Position
	velocity *components.Velocity // nil if the body does not move
	touching *components.Touching // may be nil
}

// A route is the outcome of a body's travel.
type route struct {
	end, endVelocity  point
	firstLeg, lastLeg int32 // the range in scene.legs
	blocked           sides
}

// A leg is a straight part of a route.
type leg struct {
	begin, end float64
	from, rate point // rate is in units a tick
}

func (l *leg) at(time float64) point { return l.from.Plus(l.rate.Times(time - l.begin)) }

// size returns half of the body's width or height, whichever is less.
func (b *body) size() float64 {
	if b.outline.Half.X < b.outline.Half.Y {
		return b.outline.Half.X + b.outline.Radius
	}
	return b.outline.Half.Y + b.outline.Radius
}

// give returns how deep two movers may press into each other.
func give(a, b *body) float64 { return float64(min(a.size(), b.size()) * 0.5) }

// respond returns a velocity after it has met a surface.
func (b *body) respond(velocity, normal point) point {
	if b.bounces {
		return velocity.Minus(normal.Times(2 * velocity.Dot(normal)))
	}
	return along(velocity, normal)
}

// along returns a vector without the part that points into a surface.
func along(v, normal point) point {
	if into := v.Dot(normal); into < 0 {
		return v.Minus(normal.Times(into))
	}
	return v
}

// slackAt returns one or two float32 steps at a place, and no less than at 64 units from the origin.
func slackAt(p point) float64 {
	return float64((64 + math.Abs(p.X) + math.Abs(p.Y)) * 0x1p-23)
}

// thickened returns an outline that is large enough to have a core, so that it cannot slip into a seam.
func thickened(o space.Outline, slack float64) space.Outline {
	if least := 0x1p-9 + slack + slack; o.Half.X+o.Radius < least || o.Half.Y+o.Radius < least {
		if o.Half == (point{}) {
			return space.Outline{Radius: least}
		}
		o.Half = point{X: max(o.Half.X, least), Y: max(o.Half.Y, least)}
	}
	return o
}

// rounded returns the nearest place that a Position can hold.
func rounded(p point) point { return point{X: roundedNumber(p.X), Y: roundedNumber(p.Y)} }

func roundedNumber(v float64) float64 {
	if math.Abs(v) > math.MaxFloat32 {
		return math.Copysign(math.MaxFloat32, v)
	}
	return float64(float32(v))
}

// sides is a set of the sides on which a body was blocked.
type sides uint8

const (
	left sides = 1 << iota
	right
	below
	above
)

// sideFacing returns the side of a body that a surface with this normal blocks.
func sideFacing(normal point) sides {
	switch steepness := math.Abs(normal.X); {
	case normal.Y >= steepness:
		return below
	case -normal.Y >= steepness:
		return above
	case normal.X > 0:
		return left
	}
	return right
}
