package space

import "math"

// Bits returns 64 tiles of a row, starting at any x: bit i is set if the tile at x+i is solid.
func (w *Walls) Bits(x, y int) uint64 {
	if uint(y) >= uint(w.height) || x >= w.width || x <= -64 {
		return 0
	}
	first := y * w.stride
	if x < 0 {
		return w.words[first] << -x
	}
	bits := w.words[first+x>>6] >> (x & 63)
	if next := x>>6 + 1; next < w.stride {
		bits |= w.words[first+next] << (64 - x&63)
	}
	return bits
}

// BlocksBox reports whether a box that reaches extent from its centre meets a solid tile on the straight way between
// two finite points. The extent must be above 0. It also returns how many rows it has looked at.
func (w *Walls) BlocksBox(from, to, extent Point) (blocked bool, rows int) {
	if w.blocksSoon(from, to) {
		return true, 1
	}
	low, high := ordered(from.Y, to.Y)
	row, last := tileSpan(low-extent.Y, high+extent.Y, w.height)
	count, step := last-row+1, 1
	if to.Y < from.Y {
		row, step = last, -1
	}
	slope := (to.X - from.X) / (to.Y - from.Y)
	for ; rows < count; rows, row = rows+1, row+step {
		// The box overlaps this row while its centre is between bottom and top.
		bottom, top := float64(row)-extent.Y, float64(row+1)+extent.Y
		left, right := from.X, to.X
		if step < 0 {
			left, right = right, left
		}
		if bottom > low && low < high {
			left = from.X + float64((bottom-from.Y)*slope)
		}
		if top < high && low < high {
			right = from.X + float64((top-from.Y)*slope)
		}
		left, right = ordered(left, right)
		for x, end := tileSpan(left-extent.X, right+extent.X, w.width); x <= end; x += 64 {
			if w.Bits(x, row)<<max(63-(end-x), 0) != 0 {
				return true, rows + 1
			}
		}
	}
	return false, rows
}

// blocksSoon reports whether one of a few points at the start of a long way is in a solid tile. Among many walls
// that is usually so, and it takes no unpredictable branch to find out.
func (w *Walls) blocksSoon(from, to Point) bool {
	const points = 4
	way := to.Minus(from)
	length := math.Abs(way.X) + math.Abs(way.Y)
	if length < 2*points || !(from.X >= points && from.Y >= points && from.X < float64(w.width-points) && from.Y < float64(w.height-points)) {
		return false
	}
	var solid uint64
	for step, i := way.Times(0.99/length), 0; i < points; i++ {
		from = from.Plus(step)
		x, y := int(from.X), int(from.Y)
		solid |= w.words[y*w.stride+x>>6] >> (x & 63)
	}
	return solid&1 != 0
}

func ordered(a, b float64) (low, high float64) {
	if a < b {
		return a, b
	}
	return b, a
}

// tileSpan returns the first and the last of size tiles that an interval meets. If it meets none, last is below first.
func tileSpan(low, high float64, size int) (first, last int) {
	switch {
	case !(high >= 0 && low < float64(size)):
		return 0, -1
	case high < float64(size):
		last = int(high)
	default:
		last = size - 1
	}
	if low > 0 {
		first = int(low)
	}
	return first, last
}
