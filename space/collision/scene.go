package collision

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

// A kind is what decides whether two bodies matter to each other, wherever they are.
type kind struct {
	group, hits int32
	// Each topic has a bit. A touch is wanted if one body is the first of a topic and the other is its second.
	first, second uint32
	role          role
	far           bool // see goesFar
}

func (k *kind) meets(other *kind) bool { return k.hits&other.group != 0 && other.hits&k.group != 0 }

func (k *kind) meetsTiles() bool { return k.hits&1 != 0 && k.group != 0 }

func (k *kind) wantsTouch(other *kind) bool { return k.first&other.second|k.second&other.first != 0 }

// presses reports whether two bodies are pushed apart when they overlap.
func (k *kind) presses(other *kind) bool {
	return k.role == mover && other.role >= pusher || k.role == pusher && other.role == mover
}

// maxKinds bounds the layers. Further kinds share one layer for each role, which is slower and gives the same result.
const maxKinds = 16

// A layer holds the bodies of one kind. So a swarm or a volley whose members ignore each other costs no more when it
// gathers on one spot.
type layer struct {
	kind
	members []int32
	routes  space.Boxes // for each member, the box that it stays in
	indexed bool
	patched bool // routes has changed since it was built
}

// patch replaces a member's box in the index, if there is one.
func (l *layer) patch(member int32, box space.Box) {
	if l.indexed {
		l.routes.Put(int(member), box)
		l.patched = true
	}
}

// A scene holds everything that can be met in one step.
type scene struct {
	walls  *space.Walls
	bodies []body
	legs   []leg
	layers []layer // the layers between len and cap keep their memory for reuse

	anyObstacle, anyPusher bool // an obstacle is fixed or a pusher

	hits  []grid.Hit
	found []*body
	pairs space.Pairs
}

func (s *scene) reset(walls *space.Walls) {
	s.walls, s.bodies, s.legs, s.layers = walls, s.bodies[:0], s.legs[:0], s.layers[:0]
	s.anyObstacle, s.anyPusher = false, false
}

func (s *scene) layerOf(k kind) *layer {
	for i := range s.layers {
		if s.layers[i].kind == k {
			return &s.layers[i]
		}
	}
	if catchAll := (kind{-1, -1, ^uint32(0), ^uint32(0), k.role, false}); len(s.layers) >= maxKinds && k != catchAll {
		return s.layerOf(catchAll)
	}
	s.layers = slices.Grow(s.layers, 1)[:len(s.layers)+1]
	l := &s.layers[len(s.layers)-1]
	l.kind, l.members, l.indexed = k, l.members[:0], false
	return l
}

func (s *scene) legsOf(b *body) []leg { return s.legs[b.firstLeg : b.lastLeg+1] }

// goStraight gives a body a route of one leg.
func (s *scene) goStraight(b *body, rate point) {
	b.end, b.firstLeg, b.lastLeg = b.start.Plus(rate), int32(len(s.legs)), int32(len(s.legs))
	s.legs = append(s.legs, leg{0, 1, b.start, rate})
}

// index returns the index of a layer's routes, and builds it if the layer's routes are new.
func (s *scene) index(l *layer) *space.Boxes {
	if !l.indexed {
		l.routes.Reset()
		for _, i := range l.members {
			l.routes.Add(s.boxOf(&s.bodies[i]))
		}
		l.routes.Build()
		l.indexed, l.patched = true, false
	}
	return &l.routes
}

// boxOf returns a box that a body stays in, with room for its slack.
func (s *scene) boxOf(b *body) space.Box {
	if b.firstLeg == b.lastLeg {
		return b.boxAlong(b.start, b.end.Minus(b.start))
	}
	box := space.BoxBetween(b.start, b.end)
	for i := b.firstLeg + 1; i <= b.lastLeg; i++ {
		box = box.Including(s.legs[i].from)
	}
	return box.Grown(b.reach())
}

// reach returns how far from its centre a body can make contact.
func (b *body) reach() point {
	margin := b.outline.Radius + b.slack + b.slack
	return point{X: b.outline.Half.X + margin, Y: b.outline.Half.Y + margin}
}

// boxAlong returns the box within a body's reach while it goes a straight way.
func (b *body) boxAlong(from, way point) space.Box {
	length, reach := point{X: math.Abs(way.X), Y: math.Abs(way.Y)}, b.reach()
	// These are the negative and the positive parts of way, without the branches of min and max.
	back, forth := way.Minus(length).Times(0.5), way.Plus(length).Times(0.5)
	return space.Box{Min: from.Plus(back).Minus(reach), Max: from.Plus(forth).Plus(reach)}
}

// near returns the bodies that meet b, whose roles are from fixed up to last, and whose routes may enter a box. They
// are in no particular order, some perhaps twice, and the result is valid until the next call.
// If legs are given, bodies that b cannot reach on them may be left out.
func (s *scene) near(b *body, box space.Box, last role, legs ...leg) []*body {
	s.found = s.found[:0]
	for i := range s.layers {
		l := &s.layers[i]
		if l.role == ghost || l.role > last || !l.meets(&b.kind) {
			continue
		}
		s.findIn(l, b, box, legs)
	}
	return s.found
}

// findIn does the work of near for one layer.
func (s *scene) findIn(l *layer, b *body, box space.Box, legs []leg) {
	if b.far && len(legs) > 0 {
		s.hitsAlong(l, b, box, legs)
	} else {
		s.hits = s.index(l).AppendOverlapping(s.hits[:0], box)
	}
	for _, hit := range s.hits {
		if other := &s.bodies[l.members[hit.Entity]]; other != b && other.meets(&b.kind) {
			s.found = append(s.found, other)
		}
	}
}

// eachPair calls visit for each two bodies that may press on each other or have a wanted touch. The pairs, and the
// two bodies of each, come in no particular order.
func (s *scene) eachPair(visit func(a, b *body)) {
	for i := range s.layers {
		for j := range i + 1 {
			l, m := &s.layers[i], &s.layers[j]
			if !l.meets(&m.kind) || !l.presses(&m.kind) && !l.wantsTouch(&m.kind) {
				continue
			}
			if l.far != m.far {
				s.eachFarPair(l, m, visit)
				continue
			}
			s.pairs.Each(s.index(l), s.index(m), func(pairs []grid.Pair) {
				for _, pair := range pairs {
					if a, b := &s.bodies[l.members[pair.A]], &s.bodies[m.members[pair.B]]; a.meets(&b.kind) {
						visit(a, b)
					}
				}
			})
		}
	}
}
