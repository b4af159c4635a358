package delta

// A lane holds one 32-bit number for each row. A block of changed rows travels as:
//
//	1 bit     0 if the lane moved in none of them, and then nothing more
//	1 bit     1 if steps are given as the difference from each row's last step
//	row set   the rows that escape: for each, 1 bit for "exact" and the 32 bits of the value
//	column    the zigzag of each row's step or difference; 0 for an escape

import (
	"math"
	"math/bits"
	"slices"
)

// Cell is one number of one entity, with its last change (Step), from which the next change is predicted. The
// server keeps a single cell for all clients, and each client has a copy.
type Cell struct {
	Value int32
	Step  int16 // the change of Value when its row last changed, or the mark jumped or exact
	prior int16 // the prediction that Step was made against; only the server sets it
}

const (
	jumped  = math.MinInt16     // This mark in Step means that Value was set outright.
	exact   = math.MinInt16 + 1 // This mark means that Value holds the bits of a float that cannot be rounded.
	maxStep = math.MaxInt16 - 1
)

// prediction returns the step that the cell is expected to take next.
func (c Cell) prediction() int16 {
	if c.Step <= exact {
		return 0
	}
	return c.Step
}

// Differs reports whether next, a freshly loaded cell, stands for a different value than c.
func (c Cell) Differs(next Cell) bool {
	return c.Value != next.Value || (c.Step == exact) != (next.Step == exact)
}

// Advance returns the cell that follows c when the freshly loaded value is next, with the step between the two.
// When a row changes, all its cells advance, even those whose value is the same.
func (c Cell) Advance(next Cell) Cell {
	step := next.Value - c.Value
	switch {
	case next.Step == exact:
	case c.Step == exact || uint32(step+maxStep) > 2*maxStep:
		next.Step = jumped
	default:
		next.Step, next.prior = int16(step), c.prediction()
	}
	return next
}

// State returns the part of Step that a client must know besides Value, which checksums cover too. The mark
// jumped counts as a step of 0.
func (c Cell) State() int16 {
	if c.Step == jumped {
		return 0
	}
	return c.Step
}

// WithoutStep returns the cell without the step that has led to its value.
func (c Cell) WithoutStep() Cell {
	if c.Step == exact {
		return c
	}
	return Cell{Value: c.Value}
}

// Unpredicted returns a cell that has just advanced, as it must be sent to a client that was not
// told the previous step.
func (c Cell) Unpredicted() Cell { return Cell{Value: c.Value, Step: c.Step} }

// Lane writes the last advance of one lane in up to BlockSize changed rows.
func (w *Writer) Lane(cells []Cell) {
	if !w.Flag(slices.ContainsFunc(cells, func(c Cell) bool { return c.Step != 0 })) {
		return
	}
	var priorMask int32
	if w.Flag(predictionPays(cells)) {
		priorMask = -1
	}
	symbols := slices.Grow(w.symbols[:0], len(cells))[:len(cells)]
	w.symbols, w.escapes = symbols, w.escapes[:0]
	if hasMarks := foldSteps(symbols, cells, priorMask); hasMarks {
		for i, c := range cells {
			if c.Step <= exact {
				symbols[i], w.escapes = 0, append(w.escapes, uint32(i))
			}
		}
	}
	w.Rows(w.escapes, len(cells))
	for _, i := range w.escapes {
		w.Flag(cells[i].Step == exact)
		w.Bits(uint64(uint32(cells[i].Value)), 32)
	}
	w.Column(symbols)
}

// foldSteps fills symbols with the zigzag of each step, less its prediction if priorMask is -1. It
// reports whether any step is a mark, whose symbol the caller must replace.
func foldSteps(symbols []uint32, cells []Cell, priorMask int32) (hasMarks bool) {
	done, hasMarks := foldStepsInVectors(symbols, cells, priorMask)
	symbols, cells = symbols[done:len(cells)], cells[done:]
	least := int32(0)
	for i, c := range cells {
		symbols[i], least = Zigzag(int32(c.Step)-int32(c.prior)&priorMask), min(least, int32(c.Step))
	}
	return hasMarks || least <= exact
}

func predictionPays(cells []Cell) bool {
	saved := 0
	for i := 0; i < len(cells); i += len(cells)/samples | 1 {
		step := int32(cells[i].prediction())
		saved += bits.Len32(Zigzag(step)) - bits.Len32(Zigzag(step-int32(cells[i].prior)))
	}
	return saved > 0
}

// Lane advances up to BlockSize rows of a lane, and reports whether any may have moved.
func (r *Reader) Lane(lane []Cell, rows []uint32) bool {
	if !r.Flag() {
		for _, row := range rows {
			lane[row].Step = 0
		}
		return false
	}
	var priorMask int32
	if r.Flag() {
		priorMask = -1
	}
	r.escapes, r.escaped = r.Rows(r.escapes, len(rows)), r.escaped[:0]
	for range r.escapes {
		c := Cell{Step: jumped}
		if r.Flag() {
			c.Step = exact
		}
		c.Value = int32(r.Bits(32))
		r.escaped = append(r.escaped, c)
	}
	r.symbols = r.Column(r.symbols, len(rows))
	for i, symbol := range r.symbols {
		c := &lane[rows[i]]
		step := Unzigzag(symbol) + int32(c.prediction())&priorMask
		c.Value, c.Step = c.Value+step, int16(step)
	}
	for n, i := range r.escapes {
		lane[rows[i]] = r.escaped[n]
	}
	return true
}
