package delta

import (
	"math"

	"github.com/tickwire/tickwire/ecs"
)

const pageSize = 256

type page [pageSize]Cell

// blank stands for every page whose cells are all zero, and is never written. So a
// rare component costs little, and a field that a game leaves alone, such as z in a
// flat world, nothing.
var blank page

// Lane is the server's side of a lane: a cell for each entity index that was Set.
type Lane struct {
	pages []*page
	// Stepped says that a cell has been given a step or a mark since it was last cleared.
	Stepped bool
}

// At returns a cell.
func (l *Lane) At(index uint32) Cell { return l.pages[index/pageSize][index%pageSize] }

// Set replaces a cell.
func (l *Lane) Set(index uint32, cell Cell) {
	for len(l.pages) <= int(index/pageSize) {
		l.pages = append(l.pages, &blank)
	}
	if l.At(index) == cell {
		return
	}
	if l.pages[index/pageSize] == &blank {
		l.pages[index/pageSize] = new(page)
	}
	l.pages[index/pageSize][index%pageSize] = cell
}

// A Span is a stretch of consecutive indexes within one page. Entities that were
// spawned together mostly stay together, so loops over spans run over plain slices.
type Span struct{ Index, Len uint32 }

// LeadingSpan returns the span with which some indexes begin.
func LeadingSpan(indexes []uint32) Span {
	first, n := indexes[0], 1
	indexes = indexes[:min(len(indexes), int(pageSize-first%pageSize))]
	for n < len(indexes) && indexes[n] == first+uint32(n) {
		n++
	}
	return Span{first, uint32(n)}
}

func (l *Lane) cells(s Span) []Cell { return l.pages[s.Index/pageSize][s.Index%pageSize:][:s.Len] }

// AppendCells appends the cells of some spans.
func (l *Lane) AppendCells(dst []Cell, spans []Span) []Cell {
	for _, s := range spans {
		if s.Len == 1 {
			dst = append(dst, l.At(s.Index))
		} else {
			dst = append(dst, l.cells(s)...)
		}
	}
	return dst
}

// Advance moves a cell on to a freshly loaded one, and reports whether that means
// another value.
func (l *Lane) Advance(index uint32, next Cell) bool {
	old := l.At(index)
	now := old.Advance(next)
	l.Set(index, now)
	l.Stepped = l.Stepped || now.Step != 0
	return old.Differs(next)
}

// Retract undoes an Advance that left the value as it was, by giving the cell its
// predictor back.
func (l *Lane) Retract(index uint32) {
	if c := l.At(index); c.Step != exact {
		l.Set(index, Cell{Value: c.Value, Step: c.prior})
	}
}

// AdvanceFloats is Advance for a span of at most 64 cells of a float field, whose
// values are in the rows from first on. It returns a bit for each with another value.
func (l *Lane) AdvanceFloats(span Span, s Scale, values ecs.Cells[float32], first int) (changed uint64) {
	for i, end := 0, int(span.Len); i < end; i++ {
		if l.pages[span.Index/pageSize] == &blank {
			i += leadingZeros(values, first+i, end-i)
		} else if s.precision != 0 {
			n, moved := s.stepFloats(l.cells(span)[i:], values, first+i)
			i, changed = i+n, changed|moved<<i
		}
		if i < end && l.Advance(span.Index+uint32(i), s.FloatCell(*values.At(first + i))) {
			changed |= 1 << i
		}
	}
	l.Stepped = l.Stepped || changed != 0
	return changed
}

func leadingZeros(values ecs.Cells[float32], first, limit int) (n int) {
	for n < limit && math.Float32bits(*values.At(first + n)) == 0 {
		n++
	}
	return n
}

// stepFloats advances the leading cells that take a plain step, and counts them.
// Nearly every changed number passes through this loop, so it calls nothing.
func (s Scale) stepFloats(cells []Cell, values ecs.Cells[float32], first int) (n int, moved uint64) {
	var still uint64
	for ; n < len(cells); n++ {
		c := &cells[n]
		quanta, fits := s.round(float64(*values.At(first + n)))
		step := quanta - c.Value
		if !fits || c.Step <= exact || uint32(step+maxStep) > 2*maxStep {
			break
		}
		c.Value, c.Step, c.prior = quanta, int16(step), c.Step
		if step == 0 {
			still |= 1 << (n & 63)
		}
	}
	return n, (1<<n - 1) &^ still
}
