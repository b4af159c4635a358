package grid

import (
	"math"
	"slices"
)

// Pair is two points, each named by the low bits of its Entity.
type Pair struct{ A, B uint32 }

// pairBatch is about how many pairs are handed over at a time. They then stay in the fastest cache.
const pairBatch = 512

// PairSearch finds the points that are near each other. The zero value is ready, and keeps its memory between searches.
type PairSearch struct {
	pairs []Pair
	hits  []Hit
}

// Each calls visit with batches of the pairs of a point of a and a point of b that are within radius of each other.
// If a is b, each two different points come once. visit may overwrite the batch.
func (s *PairSearch) Each(a, b *Grid, radius float32, visit func([]Pair)) {
	s.pairs = s.pairs[:0]
	for i := range min(len(a.sorted), len(b.sorted)) {
		switch {
		case a == b:
			s.pairs = a.appendLater(s.pairs, i, radius)
		case len(a.sorted) <= len(b.sorted):
			for _, hit := range s.around(&a.sorted[i], b, radius) {
				s.pairs = append(s.pairs, Pair{uint32(a.sorted[i].Entity), uint32(hit.Entity)})
			}
		default:
			for _, hit := range s.around(&b.sorted[i], a, radius) {
				s.pairs = append(s.pairs, Pair{uint32(hit.Entity), uint32(b.sorted[i].Entity)})
			}
		}
		if len(s.pairs) >= pairBatch {
			visit(s.pairs)
			s.pairs = s.pairs[:0]
		}
	}
	visit(s.pairs)
}

func (s *PairSearch) around(p *Point, g *Grid, radius float32) []Hit {
	s.hits = g.AppendWithin(s.hits[:0], p.X, p.Y, p.Z, radius)
	return s.hits
}

// appendLater pairs the point g.sorted[i] with the points after it. Like appendRun, it has no branch on the distance.
func (g *Grid) appendLater(dst []Pair, i int, radius float32) []Pair {
	p, across, down := &g.sorted[i], &g.layout.across, &g.layout.down
	radius2, reach := float32(radius*radius), across.reach(float64(radius))
	if radius2 > math.MaxFloat32 {
		reach = math.Inf(1)
	}
	u, v := across.place(p), down.place(p)
	left, right := across.cell(u-reach), across.cell(u+reach)+1
	row, lastRow := down.cell(v), down.cell(v+reach)
	for first, n := i+1, len(dst); ; first = int(g.starts[row*across.cells+left]) {
		run := g.sorted[first:g.starts[row*across.cells+right]]
		dst = slices.Grow(dst[:n], len(run))[:n+len(run)]
		for j := range run {
			q, keep := &run[j], 0
			if distance2(q.X-p.X, q.Y-p.Y, q.Z-p.Z) <= radius2 {
				keep = 1
			}
			dst[n] = Pair{uint32(p.Entity), uint32(q.Entity)}
			n += keep
		}
		if row++; row > lastRow {
			return dst[:n]
		}
	}
}
