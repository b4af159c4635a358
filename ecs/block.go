package ecs

import (
	"iter"
	"math/bits"
)

// BlockRows is the number of rows that a Watcher compares at a time.
const BlockRows = 64

// Block is a range of up to BlockRows rows of one table, in some of which a component has
// changed.
type Block struct {
	Table     *Table
	Component *Component
	First     int    // the block's first row
	Changed   uint64 // bit i is set if row First+i has changed
	// Thread counts from 0, and differs between blocks that are being reported at the same time.
	Thread int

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

// Old returns the value that a row had at the watcher's previous Look.
func (b Block) Old(row int) Record {
	_ = b.Table.entities[row]
	return b.old.record(row)
}
