package ecs

import (
	"bytes"
	"iter"
	"math/bits"
)

// BlockRows is the number of rows that a Watcher compares at a time.
const BlockRows = 64

// Block is a run of rows of one table in which a component has changed.
type Block struct {
	Table     *Table
	Component *Component
	First     int    // the run's first row
	Changed   uint64 // bit i is set if row First+i has changed

	old *column
}

// Rows loops over the rows that have changed.
func (b Block) Rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := b.Changed; rest != 0; rest &= rest - 1 {
			if !yield(b.First + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// Old returns the value that a row had at the last look.
func (b Block) Old(row int) Record {
	_ = b.Table.entities[row]
	return b.old.record(row)
}

// compare reports the blocks in which the table differs from its shadow, and
// brings the shadow up to date.
func (s *shadowColumn) compare(t *Table, v Visitor) {
	schema, live := s.schema, s.component.columns[t.id]
	if len(schema.fields) == 0 {
		return
	}
	for first := 0; first < t.Len(); first += BlockRows {
		n := min(BlockRows, t.Len()-first)
		old, now := s.at(first), live.at(first)
		suspects := ^uint64(0) >> (BlockRows - n)
		if schema.pointers == nil {
			if suspects = differingRows(old, now, n, schema.size); suspects == 0 {
				continue
			}
		}
		block := Block{t, s.component, first, suspects, &s.column}
		if schema.pointers != nil || !schema.packed { // only the fields themselves can tell
			for row := range block.Rows() {
				if schema.rowsEqual(s.at(row), live.at(row)) {
					block.Changed &^= 1 << (row - first)
				}
			}
		}
		if block.Changed != 0 {
			v.Changed(block)
		}
		if schema.pointers == nil {
			schema.copyRows(old, now, n)
			continue
		}
		for row := range block.Rows() {
			schema.mirror(s.at(row), live.at(row))
		}
	}
}

// differingRows compares n rows without pointers, byte for byte.
func differingRows(a, b address, n int, size uintptr) (rows uint64) {
	x, y := bytesAt(a, uintptr(n)*size), bytesAt(b, uintptr(n)*size)
	if bytes.Equal(x, y) {
		return 0
	}
	switch size {
	case 4:
		return differing(sliceAt[[4]byte](a, n), sliceAt[[4]byte](b, n))
	case 8:
		return differing(sliceAt[[8]byte](a, n), sliceAt[[8]byte](b, n))
	case 12:
		return differing(sliceAt[[12]byte](a, n), sliceAt[[12]byte](b, n))
	case 16:
		return differing(sliceAt[[16]byte](a, n), sliceAt[[16]byte](b, n))
	}
	for i := range uintptr(n) {
		if !bytes.Equal(x[i*size:(i+1)*size], y[i*size:(i+1)*size]) {
			rows |= 1 << i
		}
	}
	return rows
}

func differing[Row comparable](a, b []Row) (rows uint64) {
	b = b[:len(a)]
	for i := range a {
		if a[i] != b[i] {
			rows |= 1 << (i % BlockRows)
		}
	}
	return rows
}

func sameBytes(a, b []Entity) bool { return bytes.Equal(bytesOf(a), bytesOf(b)) }
