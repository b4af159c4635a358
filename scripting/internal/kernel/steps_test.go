package kernel

import (
	"math"
	"testing"
)

// Package scripting holds whole functions against the interpreter. On a processor
// with vector loops that leaves the portable ones out, so here the two are compared.
func TestVectorLoopsGiveThePortableOnesBits(t *testing.T) {
	if vectors.numbers == nil {
		t.Skip("this processor has no vector loops")
	}
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -3, 1e-46, 5e-324, -5e-324, 1e39, math.MaxFloat64, -math.MaxFloat64,
		1<<24 + 1, math.Inf(1), math.Inf(-1), math.NaN()}
	x, y := &slot{numbers: new(numbers)}, &slot{numbers: new(numbers)}
	for i := range blockRows {
		x.numbers[i], y.numbers[i] = edges[i%len(edges)], edges[i/len(edges)]
	}
	for o := range opSelect {
		fast := slot{step: step{op: o, b: all}, x: x, y: y, numbers: new(numbers), numberLoop: vectors.numbers[o], maskLoop: vectors.masks[o]}
		if fast.numberLoop == nil && fast.maskLoop == nil {
			continue
		}
		if o == opToFloat {
			fast.b = none
		}
		for _, rows := range []int{1, 7, 65, blockRows} {
			portable := fast
			portable.numbers = new(numbers)
			fast.run(block{rows: rows})
			portable.runPortably(block{rows: rows})
			for i := range rows {
				got, want := fast.numbers[i], portable.numbers[i]
				sameNumber := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
				if !sameNumber || (fast.mask[i/64]^portable.mask[i/64])>>(i%64)&1 != 0 {
					t.Fatalf("step %d of %v and %v: got %v %x, want %v %x", o, x.numbers[i], y.numbers[i], got, fast.mask, want, portable.mask)
				}
			}
		}
	}
}
