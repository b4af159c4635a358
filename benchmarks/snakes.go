package benchmarks

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

const snakeCells = 200

// body holds the x and y of each cell, head first.
type body struct{ Cells []int32 }

var compass = [4][2]int32{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

// crawl adds a head in a direction of the compass, and drops the tail.
func (b *body) crawl(direction int) {
	copy(b.Cells[2:], b.Cells)
	b.Cells[0] += compass[direction][0]
	b.Cells[1] += compass[direction][1]
}

func snakes(room *systems.Room, count int) (scenario, error) {
	random, directions := rand.New(rand.NewPCG(1, 2)), make([]int, count)
	steer := func(i int) { directions[i] = (directions[i] + 3 + random.IntN(3)) % 4 } // left, on or right
	for i := range count {
		b := body{make([]int32, 2*snakeCells)}
		b.Cells[0], b.Cells[1] = random.Int32N(fieldSide), random.Int32N(fieldSide)
		for range snakeCells {
			steer(i)
			b.crawl(directions[i])
		}
		if _, err := room.World().Spawn(nil, components.NetComponent{}, b); err != nil {
			return scenario{}, err
		}
	}
	bodies := ecs.NewQuery2[components.NetComponent, body](room.World())
	return scenario{
		changed: count,
		draw: func() {
			for i := range directions {
				steer(i)
			}
		},
		play: func(*systems.Tick) error {
			for table := range bodies.Tables() {
				_, column := table.Columns()
				for i := range column {
					column[i].crawl(directions[i])
				}
			}
			return nil
		},
	}, nil
}
