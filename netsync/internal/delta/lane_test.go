package delta

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

func TestRoundingIsToEvenAndKnowsItsRange(t *testing.T) {
	for _, x := range []float64{
		0, 0.5, 1.5, 2.5, 1e-300, maxQuanta - 1, maxQuanta - 0.6, maxQuanta - 0.5, maxQuanta,
		0x1p32, 0x1p51, 0x1.8p52, 0x1.8p53, math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		for _, x := range []float64{x, -x} {
			want := math.RoundToEven(x)
			if got, fits := (Scale{1, 1}).round(x); fits != (math.Abs(want) < maxQuanta) || fits && float64(got) != want {
				t.Errorf("%v gives %d, and fits: %v", x, got, fits)
			}
		}
	}
}

func TestFloatsAdvanceTogetherAsEachWouldAlone(t *testing.T) {
	type gauge struct{ Level float32 }
	world := ecs.NewWorld(ecs.Config{})
	var table *ecs.Table
	for range ecs.BlockRows {
		e, err := world.Spawn(nil, gauge{})
		if err != nil {
			t.Fatal(err)
		}
		table, _ = world.Locate(e)
	}
	c := ecs.NewMap[gauge](world).Component()
	values := ecs.CellsOf[float32](table, c, c.Schema().Fields()[0])
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float32{0, 1e4, -1e30, float32(math.NaN()), float32(math.Inf(1))}
	for _, scale := range []Scale{{0.01, 100}, {}} {
		var lane, scattered Lane
		var model [ecs.BlockRows]Cell
		lane.Set(0, Cell{})
		indexes := make([]uint32, ecs.BlockRows)
		for row, place := range random.Perm(len(indexes)) {
			indexes[row] = uint32(place * 37)
			scattered.Set(indexes[row], Cell{})
		}
		for round := range 500 {
			span := Span{0, ecs.BlockRows >> (round % 3)}
			var want uint64
			for row := range int(span.Len) {
				switch x := values.At(row); random.IntN(8) + round/100%2 { // Calm stretches let the vector loops run.
				case 0:
					*x = odd[random.IntN(len(odd))]
				case 1, 2, 3:
					*x += random.Float32() - 0.5
				case 8:
					*x = random.Float32()
				}
				next := scale.FloatCell(*values.At(row))
				want |= boolWord(model[row].Differs(next)) << row
				model[row] = model[row].Advance(next)
			}
			got := lane.AdvanceFloats(span, scale, values, 0)
			if cells := [ecs.BlockRows]Cell(lane.AppendCells(nil, []Span{{0, ecs.BlockRows}})); got != want || cells != model {
				t.Fatalf("round %d at %v: changed %x, want %x\ncells %v\nwant  %v", round, scale, got, want, cells, model)
			}
			var cells [ecs.BlockRows]Cell
			got = scattered.AdvanceScattered(indexes, 1<<span.Len-1, scale, values, 0)
			if scattered.Gather(cells[:], indexes); got != want || cells != model {
				t.Fatalf("scattered, round %d at %v: changed %x, want %x\ncells %v\nwant  %v", round, scale, got, want, cells, model)
			}
		}
	}
	if blank != (page{}) {
		t.Error("the blank page was written")
	}
}
