package delta

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel/simd"
)

func portably[T any](run func() T) T {
	defer func(was bool) { simd.AVX2 = was }(simd.AVX2)
	simd.AVX2 = false
	return run()
}

func TestVectorsWriteTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 2000 {
		cells, values := make([]Cell, random.IntN(200)), make([]uint32, random.IntN(200))
		usual, oddOnes := random.IntN(15), 1+random.IntN(300)
		for i := range cells {
			cells[i] = Cell{random.Int32(), int16(random.Int32() >> (30 - usual)), int16(-random.Int32() >> (30 - usual))}
			if random.IntN(oddOnes) == 0 {
				cells[i].Step = []int16{jumped, exact, -maxStep, maxStep}[random.IntN(4)]
			}
		}
		for i := range values {
			if values[i] = random.Uint32() >> (31 - usual); random.IntN(oddOnes) == 0 {
				values[i] = ^uint32(0) >> random.IntN(32)
			}
		}
		write := func() []byte {
			var w Writer
			w.Bits(1, uint(1+round%31))
			w.Lane(cells)
			w.Column(values)
			return w.Finish(nil)
		}
		if got, want := write(), portably(write); !bytes.Equal(got, want) {
			t.Fatalf("round %d: cells %v and values %v give\n%x, want\n%x", round, cells, values, got, want)
		}
	}
}

func TestALeadingSpanEndsAtAGapOrAPage(t *testing.T) {
	for _, first := range []uint32{0, 200, 1000} {
		for gap := 1; gap <= 70; gap++ {
			indexes := make([]uint32, 71)
			for i := range indexes {
				indexes[i] = first + uint32(i)
			}
			indexes[gap] = 5000
			if got, want := LeadingSpan(indexes), (Span{first, min(uint32(gap), pageSize-first%pageSize)}); got != want {
				t.Errorf("with a gap at %d: %v, want %v", gap, got, want)
			}
		}
	}
}

func TestVectorsTakeTheSameSteps(t *testing.T) {
	type place struct{ W, X, Y float32 }
	world := ecs.NewWorld(ecs.Config{})
	var table *ecs.Table
	for range ecs.BlockRows {
		e, _ := world.Spawn(nil, place{})
		table, _ = world.Locate(e)
	}
	c := ecs.NewMap[place](world).Component()
	values := ecs.CellsOf[float32](table, c, c.Schema().Fields()[1])
	random, scale := rand.New(rand.NewPCG(5, 6)), Scale{0.5, 2}
	edges := []float32{maxQuanta / 2, maxQuanta/2 - 32, 1 << 30, 1e30, float32(math.NaN()), float32(math.Inf(1))}
	type outcome struct {
		cells    [ecs.BlockRows]Cell
		n, zeros int
		moved    uint64
	}
	for range 3000 {
		var before [ecs.BlockRows]Cell
		for row := range before {
			*values.At(row) = float32(random.IntN(4000)-2000) / 4 // half of them lie half way between two steps
			before[row] = Cell{Value: int32(*values.At(row)*2) + random.Int32N(3) - 1, Step: int16(random.IntN(9) - 4)}
		}
		for row := range random.IntN(2) * random.IntN(len(before)) {
			*values.At(row) = 0
		}
		switch row, sign := random.IntN(len(before)), int32(random.IntN(2)*2-1); random.IntN(3) {
		case 0:
			*values.At(row) = edges[random.IntN(len(edges))] * float32(sign)
			before[row].Value = (maxQuanta - 1) * sign
		case 1:
			before[row].Value += (maxStep - 1 + random.Int32N(3)) * sign
		case 2:
			before[row].Step = jumped + int16(random.IntN(3))
		}
		first := random.IntN(10)
		step := func() (o outcome) {
			o.cells, o.zeros = before, leadingZeros(values, first, len(before)-first)
			o.n, o.moved = scale.stepFloats(o.cells[first:], values, first)
			return o
		}
		got, want := step(), portably(step)
		if got != want {
			t.Fatalf("from %v\ngot  %v\nwant %v", before, got, want)
		}
		for row := first; row <= first+got.zeros && row < len(before); row++ {
			if isZero := math.Float32bits(*values.At(row)) == 0; isZero != (row < first+got.zeros) {
				t.Fatalf("%d leading zeros from row %d, but row %d has %v", got.zeros, first, row, *values.At(row))
			}
		}
	}
}
