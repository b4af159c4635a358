package shadow

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

// The tests of package visibility hold the results against an oracle.

// BenchmarkCast times one eye of the workload crowd-walls, among more and more walls of eight tiles.
func BenchmarkCast(b *testing.B) {
	const side, eyes, objects, reach = 1024, 200, 380, 110
	for _, tilesPerWall := range []int{1600, 400, 100, 25} {
		world, random := ecs.NewWorld(ecs.Config{}), rand.New(rand.NewPCG(1, 2))
		components.Register(world)
		maps := space.NewMaps(world)
		m, err := maps.New(side, side, space.MapOptions{})
		testkit.NoError(b, err)
		for wall := range side * side / tilesPerWall {
			x, y, upright := random.IntN(side-8), random.IntN(side-8), wall%2
			for i := range 8 {
				testkit.NoError(b, m.SetSolid(float64(x+i*(1-upright)), float64(y+i*upright), true))
			}
		}
		var o Obstacles
		o.Update(maps.Walls())
		places := make([][]Place, eyes) // each eye, and then its objects
		for i := range places {
			eye := space.Point{X: random.Float64() * side, Y: random.Float64() * side}
			places[i] = append(places[i], o.Locate(eye))
			for range objects {
				y, x := math.Sincos(random.Float64() * 2 * math.Pi)
				places[i] = append(places[i], o.Locate(eye.Plus(space.Point{X: x, Y: y}.Times(reach*math.Sqrt(random.Float64())))))
			}
		}
		b.Run(fmt.Sprint("a wall in ", tilesPerWall), func(b *testing.B) {
			var c Caster
			var seen []grid.Hit
			all := make([]grid.Hit, objects)
			for i := range all {
				all[i].Entity = ecs.Entity(i + 1)
			}
			for i := 0; b.Loop(); i++ {
				seen = c.AppendSeen(seen[:0], &o, places[i%eyes][0], places[i%eyes], all)
			}
		})
	}
}
