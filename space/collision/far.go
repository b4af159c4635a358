package collision

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

// goesFar reports whether a way is so long that the box around it would hold far more than the body can meet.
// Such a body searches along its legs instead.
func (b *body) goesFar(way point) bool {
	limit := 8 + float64(16*b.size())
	return way.Dot(way) > limit*limit
}

// hitsAlong sets s.hits to the members of a layer whose routes overlap box, and may come within b's reach on its legs.
func (s *scene) hitsAlong(l *layer, b *body, box space.Box, legs []leg) {
	s.hits = s.hits[:0]
	reach := b.reach()
	for _, part := range legs {
		duration := part.end - part.begin
		ray := grid.Ray{From: [2]float64{part.from.X, part.from.Y}, Step: [2]float64{1, 0}}
		if speed := part.rate.Length(); speed > 0 {
			ray.Step, ray.Limit = [2]float64{part.rate.X / speed, part.rate.Y / speed}, speed*duration
		}
		s.index(l).Along(&ray, reach.Length(), func(member int) {
			// What else the index offers depends on distant bodies, so it must not get through.
			theirs := s.boxOf(&s.bodies[l.members[member]])
			within := theirs.Grown(reach)
			begin, end := clip(0, duration, part.from.X, part.rate.X, within.Min.X, within.Max.X)
			begin, end = clip(begin, end, part.from.Y, part.rate.Y, within.Min.Y, within.Max.Y)
			if begin <= end && theirs.Overlaps(box) {
				s.hits = append(s.hits, grid.Hit{Entity: ecs.Entity(member)})
			}
		})
	}
	slices.SortFunc(s.hits, func(p, q grid.Hit) int { return cmp.Compare(p.Entity, q.Entity) })
	s.hits = slices.Compact(s.hits)
}

// eachFarPair is eachPair for two layers of which one goes far.
func (s *scene) eachFarPair(far, others *layer, visit func(a, b *body)) {
	if others.far {
		far, others = others, far
	}
	for _, i := range far.members {
		b := &s.bodies[i]
		s.found = s.found[:0]
		s.findIn(others, b, s.boxOf(b), s.legsOf(b))
		for _, other := range s.found {
			visit(b, other)
		}
	}
}
