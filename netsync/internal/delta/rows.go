package delta

// A row set is a subset of a known number of rows. With no rows it takes no bits.
//
//	1 bit    0 if it is empty, and then nothing more
//	1 bit    1 if the rows that are not in it are listed instead
//	Number   how many are listed
//	column   the gap before each

import "slices"

// Rows writes a subset of total rows, given in ascending order.
func (w *Writer) Rows(rows []uint32, total int) {
	if total == 0 || !w.Flag(len(rows) > 0) {
		return
	}
	if w.Flag(len(rows) > total/2) {
		w.absent = complement(w.absent[:0], rows, total)
		rows = w.absent
	}
	w.Count(len(rows))
	w.gaps = w.gaps[:0]
	next := uint32(0)
	for _, row := range rows {
		w.gaps, next = append(w.gaps, row-next), row+1
	}
	w.Column(w.gaps)
}

// Rows reads a subset of total rows, reusing dst. After an error the result is empty.
func (r *Reader) Rows(dst []uint32, total int) []uint32 {
	if total == 0 || !r.Flag() {
		return dst[:0]
	}
	if !r.Flag() {
		return r.listedRows(dst, total)
	}
	if r.absent = r.listedRows(r.absent, total); r.Err() != nil {
		return dst[:0]
	}
	return complement(dst[:0], r.absent, total)
}

func (r *Reader) listedRows(dst []uint32, total int) []uint32 {
	dst = r.Column(dst, r.Count(total))
	next := uint64(0)
	for i, gap := range dst {
		next += uint64(gap) + 1
		dst[i] = uint32(next - 1)
	}
	if next > uint64(total) {
		r.Fail("a row is out of range")
	}
	if r.Err() != nil {
		return dst[:0]
	}
	return dst
}

func complement(dst, rows []uint32, total int) []uint32 {
	dst = slices.Grow(dst, total-len(rows))
	next := uint32(0)
	for i := 0; len(dst) < total-len(rows); i++ {
		end := uint32(total)
		if i < len(rows) {
			end = rows[i]
		}
		for ; next < end; next++ {
			dst = append(dst, next)
		}
		next++
	}
	return dst
}

// Vacate removes rows, given in ascending order. The server and the client must do this in the same
// way: from the highest row down, the last item takes the place of the removed item.
func Vacate[T any](items []T, rows []uint32) []T {
	var zero T
	for _, row := range slices.Backward(rows) {
		last := len(items) - 1
		items[row], items[last] = items[last], zero
		items = items[:last]
	}
	return items
}
