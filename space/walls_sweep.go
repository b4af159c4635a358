package space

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
// two finite points. It also returns how many rows it has looked at.
func (w *Walls) BlocksBox(from, to, extent Point) (blocked bool, rows int) {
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
