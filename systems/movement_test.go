package systems

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
)

func TestMoveGivesTheBitsOfThePortableLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat32, math.SmallestNonzeroFloat32}
	number := func() float32 {
		switch rng.IntN(8) {
		case 0:
			return float32(edges[rng.IntN(len(edges))])
		case 1:
			return math.Float32frombits(rng.Uint32())
		}
		return float32(rng.NormFloat64())
	}
	same := func(a, b float32) bool {
		return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
	}
	const rows = 80
	for round := range 2000 {
		got, velocities := make([]components.Position, rows), make([]components.Velocity, rows)
		for i := range got {
			got[i] = components.Position{X: number(), Y: number(), Z: number()}
			velocities[i] = components.Velocity{X: number(), Y: number(), Z: number()}
		}
		// Any length and alignment; the rows on both sides must stay as they are.
		want, delta, first := slices.Clone(got), number(), rng.IntN(8)
		end := first + round%70
		move(got[first:end], velocities[first:end], delta)
		movePortably(want[first:end], velocities[first:end], delta)
		for i, w := range want {
			if g := got[i]; !same(g.X, w.X) || !same(g.Y, w.Y) || !same(g.Z, w.Z) {
				t.Fatalf("moving rows %d to %d: row %d is %v, want %v", first, end, i, g, w)
			}
		}
	}
}
