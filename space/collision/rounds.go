package collision

import "slices"

// maxTravels limits how often a mover travels against the others in one tick. If its route is in doubt even then, it
// waits at its start, which cannot take it through anything.
const maxTravels = 24

// rounds holds the work of Solver.sweepMovers.
type rounds struct {
	due, current []*body // the movers that travel in the next round, and in this one
	routes       []route // the new route of each of current
	struck       []*body // the movers that were run into in this round
}

// schedule makes a mover travel in the next round.
func (r *rounds) schedule(b *body) {
	if b.swept = true; !b.due && b.travels < maxTravels {
		b.due, r.due = true, append(r.due, b)
	}
}

// isFast reports whether a mover goes so far in a tick that pressure alone might not keep it out of another.
func isFast(b *body, rate point) bool { return 4*rate.Dot(rate) > b.size()*b.size() }

// sweepMovers lets the scheduled movers travel against the routes of all movers. All see the routes of the round before,
// and a new route calls for another round among the bodies that it concerns.
func (s *Solver) sweepMovers() {
	for len(s.due) > 0 {
		s.current, s.due, s.routes, s.struck = s.due, s.current[:0], s.routes[:0], s.struck[:0]
		for _, b := range s.current {
			next := s.travel(b, mover)
			if b.travels++; b.travels == maxTravels {
				next.end, next.firstLeg, next.lastLeg = b.start, int32(len(s.legs)), int32(len(s.legs))
				s.legs = append(s.legs, leg{end: 1, from: b.start})
			}
			b.due, s.routes = false, append(s.routes, next)
		}
		for _, b := range s.struck {
			if !b.swept {
				s.schedule(b)
			}
		}
		s.reroute()
	}
	for i := range s.layers {
		if l := &s.layers[i]; l.patched {
			l.indexed = false // The search for pairs needs a fresh index.
		}
	}
}

// reroute adopts the new routes, and schedules the swept movers that a changed route came near, or now does.
func (s *Solver) reroute() {
	changed := s.current[:0]
	for i, b := range s.current {
		if next := s.routes[i]; !slices.Equal(s.legsOf(b), s.legs[next.firstLeg:next.lastLeg+1]) {
			s.scheduleNear(b)
			s.routes[len(changed)], changed = next, append(changed, b)
		} else {
			b.route = next
		}
	}
	for i, b := range changed {
		before := s.boxOf(b)
		b.route = s.routes[i]
		if after := s.boxOf(b); before.Including(after.Min).Including(after.Max) != before {
			s.layerOf(b.kind).patch(b.member, after)
		}
	}
	for i := range s.layers {
		s.layers[i].routes.Flush()
	}
	for _, b := range changed {
		s.scheduleNear(b)
	}
}

func (s *Solver) scheduleNear(b *body) {
	box := s.boxOf(b)
	for _, other := range s.near(b, box, mover, s.legsOf(b)...) {
		// The index may still hold a larger box, from an earlier route.
		if other.swept && !other.due && s.boxOf(other).Overlaps(box) {
			s.schedule(other)
		}
	}
}
