package space

import (
	"iter"
	"math/bits"
)

// SolidIn yields the centre of each solid tile that overlaps a box, row by row from the bottom.
func (w *Walls) SolidIn(box Box) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		left, right := tilesBetween(box.Min.X, box.Max.X, w.width)
		bottom, top := tilesBetween(box.Min.Y, box.Max.Y, w.height)
		for y := bottom; y <= top; y++ {
			for x := left; x <= right; {
				word := w.words[y*w.stride+x>>6] >> (x & 63)
				if word == 0 {
					x = x | 63 + 1
					continue
				}
				x += bits.TrailingZeros64(word)
				if x <= right && !yield(Point{float64(x) + 0.5, float64(y) + 0.5}) {
					return
				}
				x++
			}
		}
	}
}

// AnySolidIn reports whether a solid tile overlaps a box.
func (w *Walls) AnySolidIn(box Box) bool {
	left, right := tilesBetween(box.Min.X, box.Max.X, w.width)
	bottom, top := tilesBetween(box.Min.Y, box.Max.Y, w.height)
	if left>>6 == right>>6 && top-bottom < 3 && bottom <= top { // Most boxes are small, and need no loop.
		column := w.words[left>>6:]
		rows := column[bottom*w.stride] | column[(bottom+top)>>1*w.stride] | column[top*w.stride]
		return rows>>(left&63)<<((63-right+left)&63) != 0
	}
	for range w.SolidIn(box) {
		return true
	}
	return false
}

// tilesBetween returns the first and the last of a row's tiles that lie between two places.
func tilesBetween(low, high float64, tiles int) (first, last int) {
	if !(high >= 0 && low < float64(tiles)) {
		return 0, -1
	}
	if last = tiles - 1; high < float64(last) {
		last = int(high)
	}
	if low > 0 {
		first = int(low)
	}
	return first, last
}
