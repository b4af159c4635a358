package ecs

import (
	"bytes"

	"github.com/tickwire/tickwire/internal/parallel"
)

const (
	// rangeRows is how many rows of a column one thread compares at a time.
	rangeRows = 128 * BlockRows
	// Most columns have not changed, which is quicker to confirm for skipRows rows at a time.
	skipRows = 16 * BlockRows
	// Comparing fewer than rowsPerThread rows takes less time than waking a thread.
	rowsPerThread = 4 * rangeRows
)

// A rowRange is a range of rows of one column, to be compared with the watcher's copy.
type rowRange struct {
	shadow     *shadowColumn
	table      *Table
	first, end int
}

// A parallelCompare compares row ranges on several threads.
type parallelCompare struct {
	team    parallel.Team
	ranges  []rowRange
	rows    int
	visitor Visitor
}

func (l *parallelCompare) add(r rowRange) {
	l.rows += r.end - r.first
	for first := r.first; first < r.end; first += rangeRows {
		l.ranges = append(l.ranges, rowRange{r.shadow, r.table, first, min(first+rangeRows, r.end)})
	}
}

func (l *parallelCompare) run(v Visitor) {
	defer func() { l.ranges, l.rows, l.visitor = l.ranges[:0], 0, nil }()
	l.visitor = v
	l.team.Run(l, len(l.ranges), parallel.Threads(l.rows/rowsPerThread))
}

// Do implements parallel.Job.
func (l *parallelCompare) Do(part, thread int) { l.ranges[part].compare(l.visitor, thread) }

// compare reports the blocks in which the table differs from its shadow, and
// brings the shadow up to date.
func (r rowRange) compare(v Visitor, thread int) {
	s, t := r.shadow, r.table
	schema, live := s.schema, column{data: s.component.arrays[t.id].data, size: s.size}
	if len(schema.fields) == 0 {
		return
	}
	for first := r.first; first < r.end; first += BlockRows {
		n := min(BlockRows, r.end-first)
		old, now := s.at(first), live.at(first)
		if schema.pointers == nil && first%skipRows == 0 {
			if size := uintptr(min(skipRows, r.end-first)) * schema.size; bytes.Equal(bytesAt(old, size), bytesAt(now, size)) {
				first += skipRows - BlockRows
				continue
			}
		}
		candidates := ^uint64(0) >> (BlockRows - n)
		if schema.pointers == nil {
			if candidates = differingRows(old, now, n, schema.size); candidates == 0 {
				continue
			}
		}
		block := Block{t, s.component, first, candidates, thread, &s.column}
		if schema.pointers != nil || !schema.packed { // The bytes are not conclusive, so compare the fields.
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
			schema.copyFields(s.at(row), live.at(row))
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
