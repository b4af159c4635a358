package collision

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// pileSize is how many movers on the very same spot make a pile. Pressure alone spreads fewer soon enough.
const pileSize = 32

// goldenTurn is the cosine and the sine of the golden angle, by which a sunflower packs its seeds evenly.
var goldenTurn = point{X: -0.7373688780783197, Y: 0.6754902942615238}

// piles finds the movers that were spawned on one spot. Left there, each would press on all the others for many ticks.
type piles struct {
	counts   []int32 // movers by the hash of their start
	suspects []*body
}

// spread lays out each pile around its spot, as far as the walls allow.
func (p *piles) spread(s *scene) {
	p.findSuspects(s.bodies)
	slices.SortFunc(p.suspects, func(a, b *body) int { return cmp.Or(comparePiles(a, b), cmp.Compare(a.entity, b.entity)) })
	for rest := p.suspects; len(rest) > 0; {
		size := 1
		for size < len(rest) && comparePiles(rest[0], rest[size]) == 0 {
			size++
		}
		if size >= pileSize {
			s.layOut(rest[:size])
		}
		rest = rest[size:]
	}
}

// findSuspects lists the members of all piles, and seldom any other body.
func (p *piles) findSuspects(bodies []body) {
	width := bits.Len(uint(len(bodies) / 4))
	p.counts, p.suspects = append(p.counts[:0], make([]int32, 1<<width)...), p.suspects[:0]
	countAt := func(at point) *int32 { // Adding 0 turns -0 into 0.
		return &p.counts[space.Mix(math.Float64bits(at.X+0)>>29, math.Float64bits(at.Y+0))>>(64-width)]
	}
	for i := range bodies {
		*countAt(bodies[i].start)++
	}
	if slices.Max(p.counts) < pileSize {
		return
	}
	for i := range bodies {
		if b := &bodies[i]; b.role == mover && b.meets(&b.kind) && *countAt(b.start) >= pileSize {
			p.suspects = append(p.suspects, b)
		}
	}
}

// comparePiles returns 0 for two bodies that belong to the same pile.
func comparePiles(a, b *body) int {
	return cmp.Or(cmp.Compare(a.start.X, b.start.X), cmp.Compare(a.start.Y, b.start.Y), cmp.Compare(a.group, b.group), cmp.Compare(a.hits, b.hits))
}

// layOut moves the starts of a pile's bodies onto a spiral on which each has about the room of its box.
func (s *scene) layOut(pile []*body) {
	direction, area := point{X: 1}, 0.0
	for _, b := range pile {
		if _, _, inWall := s.wallAt(b, b.start); inWall {
			b.start = s.wayOut(b)
		}
		b.end = b.start
		b.start = rounded(s.shift(b, direction.Times(math.Sqrt(area/math.Pi))))
		b.slack = max(b.slack, slackAt(b.start))
		b.outline = thickened(b.outline, b.slack)
		extent := b.outline.Extent()
		area += float64(4 * extent.X * extent.Y)
		direction = goldenTurn.Times(direction.X).Plus(point{X: -goldenTurn.Y, Y: goldenTurn.X}.Times(direction.Y))
	}
}
