package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

var iterationWorkloads = []Workload{
	{"iterate", "move entities table by table", ecsGroup, 1.05, ecsEntities, iterating(moveTables, 0)},
	{"iterate-32", "move entities table by table, in 32 archetypes", ecsGroup, 1.05, ecsEntities, iterating(moveTables, 5)},
	{"iterate-rows", "move entities one by one, in a loop over tables", ecsGroup, 1.3, ecsEntities, iterating(moveRows, 0)},
	{"iterate-each", "move entities one by one, in one loop over the query", ecsGroup, 1.3, ecsEntities, iterating(moveEach, 0)},
	{"random-read", "read a component of entities in random order", ecsGroup, 4.5, ecsEntities, withMovers(randomRead)},
}

func moveTables(q *ecs.Query2[position, velocity], dt float32) {
	for table := range q.Tables() {
		pos, vel := table.Columns()
		for i := range pos {
			pos[i].X += vel[i].X * dt
			pos[i].Y += vel[i].Y * dt
		}
	}
}

func moveRows(q *ecs.Query2[position, velocity], dt float32) {
	for table := range q.Tables() {
		for _, row := range table.All() {
			row.A.X += row.B.X * dt
			row.A.Y += row.B.Y * dt
		}
	}
}

func moveEach(q *ecs.Query2[position, velocity], dt float32) {
	for _, row := range q.All() {
		row.A.X += row.B.X * dt
		row.A.Y += row.B.Y * dt
	}
}

// iterating returns a workload's Start that loops over entities with every combination of the
// given number of tags.
func iterating(loop func(*ecs.Query2[position, velocity], float32), tags int) func(int) (*Trial, error) {
	return withMovers(func(m *movers) (*Trial, error) {
		for bit := range tags {
			if err := m.tagHalf(bit); err != nil {
				return nil, err
			}
		}
		steps := 0
		return &Trial{
			Step: func() error {
				loop(m.query, delta)
				steps++
				return nil
			},
			Check: func() error { return m.checkMoved(steps) },
		}, nil
	})
}

// tagHalf gives a new tag to the entities whose number has this bit set.
func (m *movers) tagHalf(bit int) error {
	schema, err := ecs.NewSchema(fmt.Sprint("Tag", bit))
	if err != nil {
		return err
	}
	tag, err := m.world.Define(schema)
	if err != nil {
		return err
	}
	patch, err := tag.Patch(nil)
	for i, e := range m.entities {
		if err == nil && i>>bit&1 == 1 {
			err = m.world.Add(e, patch)
		}
	}
	return err
}

func randomRead(m *movers) (*Trial, error) {
	order := shuffled(m.entities)
	var sum int
	return &Trial{
		Step: func() error {
			sum = sumSpeeds(m.velocities, order)
			return nil
		},
		Check: func() error {
			want := 0
			for i := range order {
				want += int(velocityOf(i).X)
			}
			if sum != want {
				return fmt.Errorf("the values add up to %d, not %d", sum, want)
			}
			return nil
		},
	}, nil
}

func sumSpeeds(velocities ecs.Map[velocity], entities []ecs.Entity) (sum int) {
	for _, e := range entities {
		sum += int(velocities.Get(e).X)
	}
	return sum
}

func shuffled(entities []ecs.Entity) []ecs.Entity {
	order := slices.Clone(entities)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}
