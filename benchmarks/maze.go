package benchmarks

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/space"
)

// A tile is a place on a map.
type tile struct{ x, y int }

func (t tile) middle() components.Position {
	return components.Position{X: float32(t.x) + 0.5, Y: float32(t.y) + 0.5}
}

// buildMaze gives a world a square map with corridors that are one tile wide, and exactly one way between any two
// places. It returns the open tiles in the order of a walk that visits all of them, and turns back at each dead end.
func buildMaze(maps *space.Maps, side int, random *rand.Rand) (walk []tile, err error) {
	open := map[tile]bool{{1, 1}: true}
	var dig func(from tile)
	dig = func(from tile) {
		for _, i := range random.Perm(4) {
			step := [...]tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[i]
			door, to := tile{from.x + step.x, from.y + step.y}, tile{from.x + 2*step.x, from.y + 2*step.y}
			if min(to.x, to.y) > 0 && max(to.x, to.y) < side-1 && !open[to] {
				open[door], open[to] = true, true
				walk = append(walk, door, to)
				dig(to)
				walk = append(walk, door, from)
			}
		}
	}
	dig(tile{1, 1})
	m, err := maps.New(side, side, space.MapOptions{})
	for i := 0; i < side*side && err == nil; i++ {
		err = m.SetSolid(float64(i%side), float64(i/side), !open[tile{i % side, i / side}])
	}
	return walk, err
}
