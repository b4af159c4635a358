package paths

import (
	"math"
	"math/bits"
)

// A step along an axis is 5 long and a diagonal one 7, which is within about 1% of the true ratio.
const (
	straightStep, diagonalStep = 5, 7
	unreached                  = math.MaxUint32
)

// maxRun is how many steps a search may run ahead. Each step raises a rank by 2*diagonalStep at most, and the rank
// has to stay within the buckets of the queue.
const maxRun = numBuckets/(2*diagonalStep) - 1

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

func (s spot) node() node        { return node{s.cell(), s.page.chunk} }
func (s spot) distance() uint32  { return s.page.values[s.slot] >> 3 }
func (s spot) direction() uint32 { return s.page.values[s.slot] & 7 }
func (s spot) isReached() bool   { return s.page.values[s.slot] != unreached }

// onwardLinks returns the links of s, without the one that leads to the goal.
func (s spot) onwardLinks() uint8 {
	links, value := s.page.chunk.links[s.slot], s.page.values[s.slot]
	if value != 0 {
		links &^= 1 << (value & 7)
	}
	return links
}

// next returns the spot after s on the way to the goal. The distance of s must be known, and above 0.
func (s spot) next() spot {
	to := neighbours[s.slot][s.direction()]
	return spot{s.page.around[to.page], to.slot}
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

	pages  map[cell]*page
	recent []*page // saves most lookups in pages; a square that wraps around, and grows with the field
	shift  uint8   // the side of that square is 1<<shift
	queue  queue
	leaked bool // the search has come to the edge of the window
}

func (f *field) start(l *lattice, doors []node, window area, focus cell) {
	f.lattice, f.window, f.focus, f.doors = l, area{window.min.corner(), window.max.corner()}, focus, append(f.doors[:0], doors...)
	f.leaked = false
	f.resizeRecent(2)
	f.queue.reset()
	for _, door := range doors {
		if s := f.spotAt(door.cell); s.page != nil {
			s.page.values[s.slot] = 0
			f.queue.seed(s, f.rankOf(s))
		}
	}
}

func (f *field) resizeRecent(shift uint8) {
	f.shift, f.recent = shift, append(f.recent[:0], make([]*page, 1<<(2*shift))...)
}

// spotAt returns the spot of a cell, whose page is nil outside the window.
func (f *field) spotAt(c cell) spot {
	corner, mask := c.corner(), int32(1)<<(f.shift&31)-1
	recent := &f.recent[(corner.y>>chunkBits&mask)<<(f.shift&31)+corner.x>>chunkBits&mask]
	if *recent == nil || (*recent).corner != corner {
		p := f.pageAt(corner)
		if *recent = p; len(f.pages) > len(f.recent)/2 {
			f.resizeRecent(f.shift + 1)
		}
		return spot{p, c.slot()}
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

// rankOf returns a spot's rank so far, which is above every real rank if the search has not reached it.
func (f *field) rankOf(s spot) uint32 {
	c := s.cell()
	x, y := c.x-f.focus.x, c.y-f.focus.y
	x, y = max(x, -x), max(y, -y)
	return s.distance() + uint32(straightStep*max(x, y)+(diagonalStep-straightStep)*min(x, y))
}

func (f *field) ended() bool { return f.queue.rank == unreached }

// search visits about a number of nodes, or all that are left.
func (f *field) search(visits int) {
	done := 0
	for done < visits {
		s, distance, found := f.queue.pop()
		if !found {
			break
		}
		if done++; s.distance() != distance {
			continue // A shorter way to the node was found while it waited.
		}
		// Along a corridor the search runs ahead without the queue. If it finds a shorter way there later, it
		// corrects the distances as it does those of any node.
		links := s.onwardLinks()
		for end := done + maxRun; links&(links-1) == 0 && links != 0 && done < end; done++ {
			next, isShorter := f.step(s, links)
			if s, links = next, 0; isShorter {
				links = s.onwardLinks()
			}
		}
		for ; links != 0; links &= links - 1 {
			if next, isShorter := f.step(s, links); isShorter {
				f.queue.push(next, f.rankOf(next))
			}
		}
	}
	f.lattice.terrain.work += done
}

// step offers the way through s to the node at the first of some links. It reports whether that shortened the
// node's distance.
func (f *field) step(s spot, links uint8) (next spot, isShorter bool) {
	d := uint32(bits.TrailingZeros8(links)) & 7
	to := neighbours[s.slot][d]
	if next = (spot{s.page.around[to.page], to.slot}); next.page == nil {
		if next.page = f.join(s.page, to.page); next.page == nil {
			return next, false
		}
	}
	distance, old := s.distance()+straightStep+d/4*(diagonalStep-straightStep), next.page.values[next.slot]
	next.page.values[next.slot] = min(old, distance<<3|(d^1))
	return next, distance < old>>3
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
