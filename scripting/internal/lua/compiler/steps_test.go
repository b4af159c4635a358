package compiler

import (
	"fmt"
	"math"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

// Package scripting holds whole functions against the interpreter. On a processor
// with vector loops that leaves the portable ones out, so here the two are compared.
func TestVectorLoopsGiveThePortableOnesBits(t *testing.T) {
	if vectors.blend == nil {
		t.Skip("this processor has no vector loops")
	}
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -3, 1e-46, 5e-324, -5e-324, 1e39, math.MaxFloat64, -math.MaxFloat64,
		1<<24 + 1, math.Inf(1), math.Inf(-1), math.NaN()}
	var x, y, fast, portable numbers
	for i := range blockRows {
		x[i], y[i] = edges[i%len(edges)], edges[i/len(edges)]
	}
	for _, rows := range []int{1, 7, 65, blockRows} {
		check := func(o int, fastMask, portableMask mask) {
			for i := range rows {
				sameNumber := isSame(fast[i], portable[i]) || math.IsNaN(fast[i]) && math.IsNaN(portable[i])
				if !sameNumber || (fastMask[i/64]^portableMask[i/64])>>(i%64)&1 != 0 {
					t.Fatalf("step %d of %v and %v: got %v %x, want %v %x", o, x[i], y[i], fast[i], fastMask, portable[i], portableMask)
				}
			}
		}
		for o, loop := range vectors.numbers {
			if loop != nil {
				loop(&fast, &x, &y, rows)
				calculate(op(o), portable[:rows], x[:], y[:])
				check(o, mask{}, mask{})
			}
		}
		for o, loop := range vectors.masks {
			if loop == nil {
				continue
			}
			var holds mask
			loop(&holds, &x, &y, rows)
			vectors.blend(&fast, &y, &holds, rows)
			blendPortably(&portable, &y, &holds)
			check(o, holds, compare(op(o), x[:rows], y[:]))
		}
	}
}

func TestFloatFieldsMoveAsInThePortableLoops(t *testing.T) {
	type Triple struct{ Before, X, After float32 }
	edges := []float64{0.1, math.Copysign(0, -1), -3, 1e-45, math.MaxFloat32, math.Inf(-1), 1<<24 + 1}
	w := ecs.NewWorld(ecs.Config{})
	triples, values := ecs.NewMap[Triple](w), new(numbers)
	var table *ecs.Table
	for i := range blockRows {
		values[i] = float64(float32(edges[i%len(edges)]))
		e, err := w.Spawn(nil, Triple{})
		if err != nil {
			t.Fatal(err)
		}
		table, _ = w.Locate(e)
	}
	f, column := &field{component: triples.Component(), Field: triples.Component().Schema().Fields()[1]}, triples.Column(table)
	for _, rows := range []int{1, 4, 7, 65, blockRows - 3} {
		b := block{table, 3, rows}
		clear(column)
		storeAs[float32](values, f, b, 0)
		want := fmt.Sprint(column) // which shows the sign of a zero
		clear(column)
		writeBack(f, b, values)
		var fast, portable numbers
		load(&fast, f, b)
		loadAs[float32](&portable, f, b, 0)
		if fmt.Sprint(column) != want || fmt.Sprint(fast) != fmt.Sprint(portable) {
			t.Errorf("%d rows: stored %v, want %s\nloaded %v, want %v", rows, column, want, fast, portable)
		}
	}
}
