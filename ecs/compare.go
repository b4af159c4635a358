package ecs

import (
	"bytes"

	"github.com/tickwire/tickwire/internal/parallel"
)

const (
	// stretchRows is how much of a column one thread compares at a time.
	stretchRows = 128 * BlockRows
	// Most columns are at rest, which is quicker to see for restRows at a time.
	restRows = 16 * BlockRows
	// Fewer than rowsPerThread are compared before a thread has woken.
	rowsPerThread = 4 * stretchRows
)

// A stretch is some rows of a column, beside their shadow.
type stretch struct {
	shadow     *shadowColumn
	table      *Table
	first, end int
}

// A splitLook compares stretches on several threads.
type splitLook struct {
	team      parallel.Team
	stretches []stretch
	rows      int
	visitor   Visitor
}

func (l *splitLook) add(shadow *shadowColumn, t *Table) {
	if len(shadow.schema.fields) == 0 {
		return
	}
	l.rows += t.Len()
	for first := 0; first < t.Len(); first += stretchRows {
		l.stretches = append(l.stretches, stretch{shadow, t, first, min(first+stretchRows, t.Len())})
	}
}

func (l *splitLook) run(v Visitor) {
	defer func() { l.stretches, l.rows, l.visitor = l.stretches[:0], 0, nil }()
	l.visitor = v
	l.team.Run(l, len(l.stretches), parallel.Threads(l.rows/rowsPerThread))
}

// Do implements parallel.Job.
func (l *splitLook) Do(part, thread int) { l.stretches[part].compare(l.visitor, thread) }

// compare reports the blocks in which the table differs from its shadow, and
// brings the shadow up to date.
func (r stretch) compare(v Visitor, thread int) {
	s, t := r.shadow, r.table
	schema, live := s.schema, s.component.columns[t.id]
	if len(schema.fields) == 0 {
		return
	}
	for first := r.first; first < r.end; first += BlockRows {
		n := min(BlockRows, r.end-first)
		old, now := s.at(first), live.at(first)
		if schema.pointers == nil && first%restRows == 0 {
			if size := uintptr(min(restRows, r.end-first)) * schema.size; bytes.Equal(bytesAt(old, size), bytesAt(now, size)) {
				first += restRows - BlockRows
				continue
			}
		}
		suspects := ^uint64(0) >> (BlockRows - n)
		if schema.pointers == nil {
			if suspects = differingRows(old, now, n, schema.size); suspects == 0 {
				continue
			}
		}
		block := Block{t, s.component, first, suspects, thread, &s.column}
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
	if rows, ok := differingInVectors(a, b, n, size); ok {
		return rows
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
