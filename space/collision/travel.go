package collision

import (
	"math"

	"github.com/tickwire/tickwire/space"
)

// maxContacts limits how often a body is turned in one tick. After that it waits for the next tick.
const maxContacts = 32

// A trip is a mover on its way through one tick.
type trip struct {
	body     *body
	velocity point // in units a second
	drift    point // what pushers add, in units a tick
	blocked  sides
	// These describe the last surface that turned the body: its normal, and the velocity that ran into it.
	normal, wish point
}

// travel returns the route of a mover among the tiles and the bodies whose role is at most last. It appends each
// mover that it runs into to s.struck. If the body starts inside a wall, travel moves its start.
func (s *Solver) travel(b *body, last role) route {
	t := trip{body: b, velocity: s.velocityOf(b)}
	l := leg{end: 1, from: b.start}
	if s.anyPusher {
		l.from, t.drift = s.ride(b, t.velocity)
	}
	firstLeg, shoves := len(s.legs), 0
	for contacts := range maxContacts {
		l.rate = s.rateOf(t.velocity).Plus(t.drift)
		c, inWall := s.firstContact(b, &l, last, false)
		if inWall && contacts == 0 && last != mover {
			b.start = s.wayOut(b)
			l.from = b.start
			c, _ = s.firstContact(b, &l, last, false)
		}
		if !c.exists() {
			s.legs = append(s.legs, l)
			return route{l.at(1), t.velocity, int32(firstLeg), int32(len(s.legs) - 1), t.blocked}
		}
		if c.delay > 0 {
			now := min(l.begin+c.delay, 1)
			s.legs = append(s.legs, leg{l.begin, now, l.from, l.rate})
			l.begin, l.from = now, l.from.Plus(l.rate.Times(c.delay))
		}
		t.turn(&c)
		switch {
		case c.other != nil && c.other.role == pusher:
			t.follow(&c, s.rateOf(t.velocity))
			if shoves++; shoves == maxContacts/2 {
				last, t.drift = fixed, point{} // The body is being crushed, and the wall wins.
			}
		case c.other != nil && c.other.role == mover:
			s.struck = append(s.struck, c.other)
		}
	}
	s.legs = append(s.legs, leg{l.begin, 1, l.from, point{}})
	return route{l.from, t.velocity, int32(firstLeg), int32(len(s.legs) - 1), t.blocked}
}

// turn applies the body's response to a surface.
func (t *trip) turn(c *contact) {
	t.blocked |= sideFacing(c.normal)
	if c.rate == (point{}) || c.other.role == mover {
		t.drift = along(t.drift, c.normal)
	}
	if t.velocity.Dot(c.normal) >= 0 {
		return
	}
	if !t.body.bounces && along(t.wish, c.normal).Dot(t.normal) < -1e-9*t.wish.Length() {
		t.velocity = point{} // The body is in a hollow, where each of two surfaces turns it into the other.
		if both := t.normal.Plus(c.normal); both != (point{}) {
			t.blocked |= sideFacing(both)
		}
	} else {
		t.wish, t.velocity = t.velocity, t.body.respond(t.velocity, c.normal)
	}
	t.normal = c.normal
}

// follow makes the body keep pace with a pusher's surface. A body that bounces off faster than that is left alone.
func (t *trip) follow(c *contact, ownRate point) {
	if lead := ownRate.Plus(t.drift).Minus(c.rate).Dot(c.normal); lead < 0 || !t.body.bounces {
		t.drift = t.drift.Minus(c.normal.Times(lead))
	}
}

// ride returns where a body sets out, and the rate of the pusher that it stands on, if any.
func (s *scene) ride(b *body, velocity point) (from, rate point) {
	from = b.start
	if velocity.Y > 0 {
		return from, rate
	}
	var carrier *body
	for _, other := range s.near(b, space.BoxAround(b.start, b.reach()), pusher) {
		if other.role != pusher || other.end == other.start || carrier != nil && carrier.entity < other.entity {
			continue
		}
		outline, offset := b.outline.Plus(other.outline), b.start.Minus(other.start)
		gap, normal := outline.Gap(offset)
		if gap > 2*b.slack || sideFacing(normal) != below || math.Abs(offset.X) >= outline.Extent().X-b.slack {
			continue
		}
		carrier, from, rate = other, b.start, s.legs[other.firstLeg].rate
		if gap >= -2*b.slack { // Both positions are rounded in each tick, and the errors must not add up.
			from = from.Minus(normal.Times(gap))
		}
	}
	return from, rate
}

// shift returns where a body gets to if it is moved from its end by some way, after everything has travelled.
func (s *scene) shift(b *body, by point) point {
	if s.isClear(b, b.end, by) {
		return b.end.Plus(by)
	}
	l := leg{end: 1, from: b.end, rate: by}
	for range maxContacts / 4 {
		c, _ := s.firstContact(b, &l, pusher, true)
		if !c.exists() {
			return l.at(1)
		}
		l.from, l.rate = l.at(c.delay), along(l.rate.Times(1-c.delay), c.normal)
	}
	return l.from
}
