package paths

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// A step along an axis is 5 long and a diagonal one 7, which is within about 1% of the true ratio.
const (
	straightStep, diagonalStep = 5, 7
	unreached                  = math.MaxUint32
	numBuckets                 = 16 // one step raises a rank by 2*diagonalStep at most
)

// A page is a field's part for one chunk.
type page struct {
	// A value is a node's distance from the goal times 8, plus the direction of its first step there. Of several
	// shortest ways the least value wins, so the order in which the search finds them does not matter.
	values [chunkCells]uint32
	corner cell
	chunk  *chunk
	around [9]*page // the pages around this one and itself, row by row; nil until they are needed
}

// neighbours says, for each slot of a page and each direction, where the next cell is.
var neighbours = func() (table [chunkCells][8]struct{ page, slot uint8 }) {
	for slot := range int32(chunkCells) {
		for d, step := range directions {
			c := cell{chunkSide + slot%chunkSide, chunkSide + slot/chunkSide}.plus(step)
			table[slot][d].page, table[slot][d].slot = uint8(c.y/chunkSide*3+c.x/chunkSide), c.slot()
		}
	}
	return table
}()

// A spot is a cell of a field.
type spot struct {
	page *page
	slot uint8
}

func (s spot) cell() cell {
	return s.page.corner.plus(cell{int32(s.slot % chunkSide), int32(s.slot / chunkSide)})
}

func (s spot) node() node       { return node{s.cell(), s.page.chunk} }
func (s spot) distance() uint32 { return s.page.values[s.slot] >> 3 }

// next returns the spot after s on the way to the goal. The distance of s must be known, and above 0.
func (s spot) next() spot {
	to := neighbours[s.slot][s.page.values[s.slot]&7]
	return spot{s.page.around[to.page], to.slot}
}

// A visit is a spot that waits for the search, with the distance that it had when it was queued.
type visit struct {
	page     *page
	slot     uint8
	distance uint32
}

// A field holds the distances from the nodes of a lattice to the nearest of some doors. It is an A* search from the
// doors that can be resumed. The search takes nodes in order of rank: a node's distance, plus the least that its
// distance from the focus can be. The focus decides only which distances are known first, and never what they are.
type field struct {
	lattice *lattice
	pool    *pool
	window  area // the search enters only the chunks that meet this
	focus   cell
	doors   []node

	pages   map[cell]*page
	recent  [64]*page // saves most lookups in pages
	waiting []visit   // the doors that are not yet in a bucket, in descending order of rank
	buckets [numBuckets][]visit
	queued  int
	rank    uint32 // the search has finished all lower ranks; unreached once it has ended
	leaked  bool   // the search has come to the edge of the window
}

func (f *field) start(l *lattice, doors []node, window area, focus cell) {
	f.lattice, f.window, f.focus, f.doors = l, area{window.min.corner(), window.max.corner()}, focus, append(f.doors[:0], doors...)
	f.queued, f.rank, f.leaked, f.waiting = 0, 0, false, f.waiting[:0]
	for _, door := range doors {
		if s := f.spotAt(door.cell); s.page != nil {
			s.page.values[s.slot] = 0
			f.waiting = append(f.waiting, visit{s.page, s.slot, 0})
		}
	}
	slices.SortFunc(f.waiting, func(a, b visit) int { return cmp.Compare(f.rankOf(b), f.rankOf(a)) })
	f.nextRank()
}

// spotAt returns the spot of a cell, whose page is nil outside the window.
func (f *field) spotAt(c cell) spot {
	corner := c.corner()
	recent := &f.recent[corner.y/chunkSide&7*8+corner.x/chunkSide&7]
	if *recent == nil || (*recent).corner != corner {
		*recent = f.pageAt(corner)
	}
	return spot{*recent, c.slot()}
}

func (f *field) pageAt(corner cell) *page {
	p := f.pages[corner]
	if p == nil && f.window.nearest(corner) == corner {
		p = f.pool.newPage(corner, f.lattice.chunkOf(corner))
		f.pages[corner] = p
	}
	return p
}

func (f *field) rankOf(v visit) uint32 {
	x, y := v.page.corner.x+int32(v.slot%chunkSide)-f.focus.x, v.page.corner.y+int32(v.slot/chunkSide)-f.focus.y
	x, y = max(x, -x), max(y, -y)
	return v.distance + uint32(straightStep*max(x, y)+(diagonalStep-straightStep)*min(x, y))
}

// rankAt returns a spot's rank so far, which is above every real rank if the search has not reached it.
func (f *field) rankAt(s spot) uint32 { return f.rankOf(visit{s.page, s.slot, s.distance()}) }

func (f *field) ended() bool { return f.rank == unreached }

// nextRank moves on from a rank that is finished.
func (f *field) nextRank() {
	f.rank++
	for last := len(f.waiting) - 1; last >= 0; last-- {
		rank := f.rankOf(f.waiting[last])
		if f.queued > 0 && rank > f.rank {
			break
		}
		f.rank = rank
		f.buckets[rank%numBuckets] = append(f.buckets[rank%numBuckets], f.waiting[last])
		f.waiting, f.queued = f.waiting[:last], f.queued+1
	}
	if f.queued == 0 {
		f.rank = unreached
		f.markPocket()
	}
}

// search visits up to a number of nodes.
func (f *field) search(visits int) {
	f.lattice.terrain.work += visits
	for visits > 0 && !f.ended() {
		bucket := &f.buckets[f.rank%numBuckets]
		last := len(*bucket) - 1
		if last < 0 {
			f.nextRank()
			continue
		}
		v := (*bucket)[last]
		*bucket, f.queued, visits = (*bucket)[:last], f.queued-1, visits-1
		if v.page.values[v.slot]>>3 != v.distance {
			continue // A shorter way to the node was found while it waited.
		}
		for links := v.page.chunk.links[v.slot]; links != 0; links &= links - 1 {
			d := uint32(bits.TrailingZeros8(links)) & 7
			to := neighbours[v.slot][d]
			p := v.page.around[to.page]
			if p == nil {
				if p = f.join(v.page, to.page); p == nil {
					continue
				}
			}
			next := visit{p, to.slot, v.distance + straightStep + d/4*(diagonalStep-straightStep)}
			if value, old := next.distance<<3|d^1, p.values[to.slot]; value < old {
				p.values[to.slot] = value
				if next.distance < old>>3 {
					rank := f.rankOf(next) % numBuckets
					f.buckets[rank], f.queued = append(f.buckets[rank], next), f.queued+1
				}
			}
		}
	}
}

// join links a page with one of those around it, and returns that page, or nil if it is outside the window.
func (f *field) join(p *page, side uint8) *page {
	other := f.pageAt(p.corner.plus(cell{(int32(side%3) - 1) * chunkSide, (int32(side/3) - 1) * chunkSide}))
	if other == nil {
		f.leaked = true
		return nil
	}
	p.around[side], other.around[8-side] = other, p
	return other
}
