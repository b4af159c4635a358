package space

import (
	"math"

	"github.com/tickwire/tickwire/space/grid"
)

// Including returns the smallest box that holds b and a point.
func (b Box) Including(p Point) Box {
	return Box{Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}, Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}}
}

// Pairs finds the boxes that overlap each other. It keeps its memory from one search to the next.
type Pairs struct {
	search grid.PairSearch
}

// Each calls visit with batches of pairs, in no particular order, in which A is the number of a box of x and B that of
// a box of other. If other is x, each two different boxes come once. Neither index may have changed since Build.
func (p *Pairs) Each(x, other *Boxes, visit func([]grid.Pair)) {
	keepOverlaps := func(pairs []grid.Pair) {
		kept := 0
		for _, pair := range pairs {
			pairs[kept] = pair
			kept += overlapCount(&x.boxes[pair.A], &other.boxes[pair.B])
		}
		visit(pairs[:kept])
	}
	for i := range x.classes {
		for j := range other.classes {
			if mine, theirs := &x.classes[i], &other.classes[j]; x != other || i <= j {
				p.search.Each(&mine.centres.Base, &theirs.centres.Base, mine.radius+theirs.radius, keepOverlaps)
			}
		}
	}
}

// overlapCount returns 1 if two boxes overlap, and otherwise 0. It has no branch, which would often be mispredicted.
func overlapCount(a, b *Box) int {
	gaps := math.Float64bits(b.Max.X-a.Min.X) | math.Float64bits(a.Max.X-b.Min.X) |
		math.Float64bits(b.Max.Y-a.Min.Y) | math.Float64bits(a.Max.Y-b.Min.Y)
	return int(^gaps >> 63)
}
