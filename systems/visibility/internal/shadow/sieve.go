package shadow

import (
	"math"
	"math/bits"

	"github.com/tickwire/tickwire/space"
)

// direction returns a number from 0 to 1 that grows with the angle of a vector in a quadrant. Two walls that share a
// corner get the same number for it, so rounding cannot open a crack between them.
func direction(x, y float64) float64 {
	const tiny = 1e-300 // It gives the zero vector a direction.
	return y / (x + y + tiny)
}

// ordinal returns an integer that is ordered like a distance, and is negative for a negative one. Integers can be
// compared without a branch, which would often be mispredicted.
func ordinal(distance float64) int64 { return int64(math.Float64bits(distance)) }

func fromOrdinal(n int64) float64 { return math.Float64frombits(uint64(n)) }

// A wedge is a rectangle in a quadrant, together with the shadow that it casts.
type wedge struct {
	x, y        float64 // the distances of the near edges
	first, last float64 // the range of directions
}

// hides reports whether the wedge holds the point with these distances and this direction.
func (w *wedge) hides(x, y, direction float64) bool {
	return ordinal(x-w.x)|ordinal(y-w.y)|ordinal(direction-w.first)|ordinal(w.last-direction) >= 0
}

// steps is how many steps a sieve divides distances and directions into.
const steps = 128

// stepOf takes a number from 0 to 1. The mask changes nothing, but saves the checks of indexes.
func stepOf(fraction float64) int { return int(fraction*(steps-1)) & (steps - 1) }

// A sieve tests targets against up to 64 wedges at once. A set of wedges has a bit for each.
type sieve struct {
	wedges [64]wedge
	count  int
	// below holds, for each step and each of a wedge's numbers, the wedges in which that number is in a lower step.
	below [steps + 1]struct{ x, y, first, last uint64 }
}

func (s *sieve) isFull() bool { return s.count == len(s.wedges) }

// fill adds the wedges of the rectangles that are in a quadrant and within reach, until the sieve is full. It returns
// the remaining rectangles.
func (s *sieve) fill(rectangles []rectangle, across, up axis, reach space.Point) []rectangle {
	count, taken := s.count, min(len(rectangles), len(s.wedges)-s.count)
	for i := range rectangles[:taken] {
		x, farX := across.span(&rectangles[i].x)
		y, farY := up.span(&rectangles[i].y)
		x, y = fromOrdinal(max(ordinal(x), 0)), fromOrdinal(max(ordinal(y), 0))
		s.wedges[count] = wedge{x, y, direction(farX, y), direction(x, farY)}
		count += int(^(ordinal(farX)|ordinal(farY)|ordinal(reach.X-x)|ordinal(reach.Y-y))>>63) & 1 // if none is negative
	}
	s.count = count
	return rectangles[taken:]
}

// sift returns the targets that no wedge hides, and empties the sieve. Targets and wedges must be within reach.
func (s *sieve) sift(targets []target, reach space.Point) []target {
	if s.count == 0 {
		return targets
	}
	scale, kept := 1/(max(reach.X, reach.Y)+1), 0
	s.tabulate(scale)
	for _, t := range targets {
		d := direction(t.x, t.y)
		x, y, sector := stepOf(t.x*scale), stepOf(t.y*scale), stepOf(d)
		surely := s.below[x].x & s.below[y].y & s.below[sector].first &^ s.below[sector+1].last
		maybe := s.below[x+1].x & s.below[y+1].y & s.below[sector+1].first &^ s.below[sector].last
		keep := 0 // A value of 0 or 1 needs no branch.
		if surely == 0 {
			keep = 1
		}
		for maybe &= uint64(-keep); maybe != 0; maybe &= maybe - 1 {
			if s.wedges[bits.TrailingZeros64(maybe)].hides(t.x, t.y, d) {
				keep = 0
			}
		}
		targets[kept] = t
		kept += keep
	}
	s.count = 0
	return targets[:kept]
}

// tabulate fills below. scale turns a distance into a number from 0 to 1.
func (s *sieve) tabulate(scale float64) {
	clear(s.below[:])
	for i := range s.count {
		w, bit := &s.wedges[i], uint64(1)<<(i&63)
		s.below[stepOf(w.x*scale)+1].x |= bit
		s.below[stepOf(w.y*scale)+1].y |= bit
		s.below[stepOf(w.first)+1].first |= bit
		s.below[stepOf(w.last)+1].last |= bit
	}
	var x, y, first, last uint64
	for i := range s.below {
		b := &s.below[i]
		x, y, first, last = x|b.x, y|b.y, first|b.first, last|b.last
		b.x, b.y, b.first, b.last = x, y, first, last
	}
}
