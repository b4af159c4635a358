package collision

import (
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// Topic asks for the touches between an entity with one component and an entity with another. The map takes part
// as the entity that has the TileMap.
type Topic struct{ First, Second *ecs.Component }

// Touch is two entities that touched in a step.
type Touch struct {
	A, B ecs.Entity // A is the lower, unless B is the map
	Time float64    // when they first touched, as a fraction of the step
}

// touchingBit is the bit of the topic that Touching stands for: an entity that has one, and any other body.
const touchingBit = 1 << 31

// topicBits returns the bits of the topics in which a table's entities come first, and second. Topics may share
// a bit, which only adds touches that nobody asked for.
func topicBits(topics []Topic, table *ecs.Table) (first, second uint32) {
	for i, topic := range topics {
		if table.Has(topic.First) {
			first |= 1 << (i % 31)
		}
		if table.Has(topic.Second) {
			second |= 1 << (i % 31)
		}
	}
	return first, second
}

var never = math.Inf(1)

// touchTime returns when two bodies first touch on their routes, or never.
func (s *scene) touchTime(a, b *body) float64 {
	outline := a.outline.Plus(b.outline)
	for mine, theirs := s.legsOf(a), s.legsOf(b); len(mine) > 0 && len(theirs) > 0; {
		l, m := &mine[0], &theirs[0]
		begin, end := max(l.begin, m.begin), min(l.end, m.end)
		if delay := touchDelay(outline, l.at(begin).Minus(m.at(begin)), l.rate.Minus(m.rate), end-begin, a.slack+b.slack); delay != never {
			return begin + delay
		}
		if l.end < m.end || l.end == m.end && len(mine) > 1 {
			mine = mine[1:]
		} else {
			theirs = theirs[1:]
		}
	}
	return never
}

// tileTouchTime returns when a body first touches a solid tile on its route, or never.
func (s *scene) tileTouchTime(b *body) float64 {
	outline := b.outline.Plus(tileOutline)
	for _, l := range s.legsOf(b) {
		first := never
		for centre, since := range tilesAlong(s.walls, l, b.reach()) {
			if first <= since {
				break
			}
			first = min(first, touchDelay(outline, l.from.Minus(centre), l.rate, l.end-l.begin, b.slack))
		}
		if first != never {
			return l.begin + first
		}
	}
	return never
}

// touchDelay returns how long a moving point takes to come within slack of an outline, or never. Leaving a surface
// is no touch, so that one bounce does not count in two ticks.
func touchDelay(o space.Outline, from, rate point, duration, slack float64) float64 {
	if gap, normal := o.Gap(from); gap <= slack {
		if gap >= -slack && rate.Dot(normal) > slack {
			return never
		}
		return 0
	}
	o.Radius += slack
	if delay, _, hit := o.Ray(from, rate); hit && delay <= duration {
		return delay
	}
	return never
}
