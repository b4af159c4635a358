package delta

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/tickwire/tickwire/ecs"
)

const pageSize = 256

type page [pageSize]Cell

// blank is shared by all pages whose cells are all zero, and is never written. So a rare component costs little
// memory, and a field that stays zero, such as z in a flat world, costs none.
var blank page

// Lane holds the server's cells for one lane, by entity index. Call Set for an index before using its cell.
// After that, different cells may advance on different threads.
type Lane struct {
	pages   []atomic.Pointer[page]
	used    atomic.Bool // Some page is not blank.
	stepped atomic.Bool
}

// Stepped reports whether a cell has been given a step or a mark since Rest.
func (l *Lane) Stepped() bool { return l.stepped.Load() }

// Rest clears Stepped at the end of a tick.
func (l *Lane) Rest() { l.setStepped(false) }

// setStepped writes the flag only if it changes, since a write would evict the lane from the other
// cores' caches.
func (l *Lane) setStepped(now bool) {
	if l.stepped.Load() != now {
		l.stepped.Store(now)
	}
}

func (l *Lane) pageOf(index uint32) *page { return l.pages[index/pageSize].Load() }

// At returns a cell.
func (l *Lane) At(index uint32) Cell { return l.pageOf(index)[index%pageSize] }

// Set replaces a cell.
func (l *Lane) Set(index uint32, cell Cell) {
	for len(l.pages) <= int(index/pageSize) {
		l.pages = append(l.pages, atomic.Pointer[page]{})
		l.pages[len(l.pages)-1].Store(&blank)
	}
	if l.At(index) == cell {
		return
	}
	if l.pageOf(index) == &blank {
		l.pages[index/pageSize].CompareAndSwap(&blank, new(page))
		l.used.Store(true)
	}
	l.pageOf(index)[index%pageSize] = cell
}

// A Span is a range of consecutive indexes within one page. Entities that were spawned together
// mostly stay together, so a loop over spans can work on contiguous slices.
type Span struct{ Index, Len uint32 }

// LeadingSpan returns the longest span at the start of indexes.
func LeadingSpan(indexes []uint32) Span {
	first := indexes[0]
	indexes = indexes[:min(len(indexes), int(pageSize-first%pageSize))]
	n := leadingRunInVectors(indexes)
	for n < len(indexes) && indexes[n] == first+uint32(n) {
		n++
	}
	return Span{first, uint32(n)}
}

func (l *Lane) cells(s Span) []Cell { return l.pageOf(s.Index)[s.Index%pageSize:][:s.Len] }

// minPrefetched is the length from which a span is likely to be part of a longer run.
const minPrefetched = 32

// prefetchAfter prepares for the span that lies one page after s. Pages are not next to each other in memory, so the
// processor cannot tell which comes next.
func (l *Lane) prefetchAfter(s Span) {
	if next := int(s.Index/pageSize) + 1; s.Len >= minPrefetched && next < len(l.pages) {
		prefetch(l.pages[next].Load(), s.Index%pageSize, s.Len)
	}
}

// AppendCells appends the cells of some spans.
func (l *Lane) AppendCells(dst []Cell, spans []Span) []Cell {
	for _, s := range spans {
		l.prefetchAfter(s)
		dst = append(dst, l.cells(s)...)
	}
	return dst
}

// Gather fills dst with the cells of some indexes, which may be in any order.
func (l *Lane) Gather(dst []Cell, indexes []uint32) {
	for i := gatherInVectors(dst, l.pages, indexes); i < len(indexes); i++ {
		dst[i] = l.At(indexes[i])
	}
}

// Advance updates a cell to the freshly loaded value in next, and reports whether the value has changed.
func (l *Lane) Advance(index uint32, next Cell) bool {
	old := l.At(index)
	now := old.Advance(next)
	l.Set(index, now)
	if now.Step != 0 {
		l.setStepped(true)
	}
	return old.Differs(next)
}

// Retract undoes an Advance that did not change the value. It restores the cell's earlier prediction.
func (l *Lane) Retract(index uint32) {
	if c := l.At(index); c.Step != exact {
		l.Set(index, Cell{Value: c.Value, Step: c.prior})
	}
}

// AdvanceFloats is Advance for a span of at most 64 cells of a float field, whose values are in the
// rows from first on. It returns a set bit for each cell whose value has changed.
func (l *Lane) AdvanceFloats(span Span, s Scale, values ecs.Cells[float32], first int) (changed uint64) {
	for i, end := 0, int(span.Len); i < end; i++ {
		if l.pageOf(span.Index) == &blank {
			i += leadingZeros(values, first+i, end-i)
		} else if s.precision != 0 {
			l.prefetchAfter(Span{span.Index + uint32(i), uint32(end - i)})
			n, moved := s.stepFloats(l.cells(span)[i:], values, first+i)
			i, changed = i+n, changed|moved<<i
		}
		if i < end && l.Advance(span.Index+uint32(i), s.FloatCell(*values.At(first + i))) {
			changed |= 1 << i
		}
	}
	if changed != 0 {
		l.setStepped(true)
	}
	return changed
}

func leadingZeros(values ecs.Cells[float32], first, limit int) (n int) {
	n = leadingZerosInVectors(values, first, limit)
	for n < limit && math.Float32bits(*values.At(first + n)) == 0 {
		n++
	}
	return n
}

// stepFloats advances the leading cells for which canStep holds, and returns how many there are.
func (s Scale) stepFloats(cells []Cell, values ecs.Cells[float32], first int) (n int, moved uint64) {
	n, still := s.stepFloatsInVectors(cells, values, first)
	for ; n < len(cells); n++ {
		c := &cells[n]
		quanta, fits := s.round(float64(*values.At(first + n)))
		step := quanta - c.Value
		if !fits || !c.canStep(step) {
			break
		}
		c.Value, c.Step, c.prior = quanta, int16(step), c.Step
		if step == 0 {
			still |= 1 << (n & 63)
		}
	}
	return n, (1<<n - 1) &^ still
}

// AdvanceScattered is AdvanceFloats for cells in any order. For each bit i of rows,
// the cell indexes[i] moves on to the value in row first+i.
func (l *Lane) AdvanceScattered(indexes []uint32, rows uint64, s Scale, values ecs.Cells[float32], first int) (changed uint64) {
	if n := bits.Len64(rows); !l.used.Load() && leadingZeros(values, first, n) == n {
		return 0
	}
	rest := rows
	if s.precision != 0 {
		changed, rest = s.stepScattered(l.pages, indexes, rows, values, first)
	}
	for ; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); l.Advance(indexes[i], s.FloatCell(*values.At(first + i))) {
			changed |= 1 << i
		}
	}
	if changed != 0 {
		l.setStepped(true)
	}
	return changed
}

// stepScattered advances the cells for which canStep holds, and returns the other rows as rest.
func (s Scale) stepScattered(pages []atomic.Pointer[page], indexes []uint32, rows uint64, values ecs.Cells[float32], first int) (moved, rest uint64) {
	done, still := s.stepScatteredInVectors(pages, indexes, rows, values, first)
	moved = done &^ still
	for rows &^= done; rows != 0; rows &= rows - 1 {
		i, row := bits.TrailingZeros64(rows), rows&-rows
		p, x := pages[indexes[i]/pageSize].Load(), *values.At(first + i)
		if p == &blank {
			if math.Float32bits(x) != 0 {
				rest |= row
			}
			continue
		}
		c := &p[indexes[i]%pageSize]
		quanta, fits := s.round(float64(x))
		step := quanta - c.Value
		if !fits || !c.canStep(step) {
			rest |= row
			continue
		}
		c.Value, c.Step, c.prior = quanta, int16(step), c.Step
		if step != 0 {
			moved |= row
		}
	}
	return moved, rest
}

// canStep reports whether a cell can take a step without an escape: the step fits in 16 bits, and
// the cell holds no mark.
func (c *Cell) canStep(step int32) bool { return c.Step > exact && uint32(step+maxStep) <= 2*maxStep }
