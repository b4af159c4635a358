package benchmarks

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
)

const (
	ecsGroup    = "ecs"
	ecsEntities = 100_000
)

// movers is the world of the ECS workloads: entities with a position and a velocity.
type movers struct {
	world      *ecs.World
	template   *ecs.Template
	positions  ecs.Map[position]
	velocities ecs.Map[velocity]
	query      *ecs.Query2[position, velocity]
	entities   []ecs.Entity
}

// withMovers makes a workload's Start from a function that gets a populated world.
func withMovers(start func(*movers) (*Trial, error)) func(int) (*Trial, error) {
	return func(entities int) (*Trial, error) {
		w := ecs.NewWorld(ecs.Config{MaxEntities: entities})
		template, err := w.NewTemplate("", position{}, velocity{})
		if err != nil {
			return nil, err
		}
		m := &movers{
			world: w, template: template,
			positions: ecs.NewMap[position](w), velocities: ecs.NewMap[velocity](w),
			query:    ecs.NewQuery2[position, velocity](w),
			entities: make([]ecs.Entity, entities),
		}
		if err := m.populate(); err != nil {
			return nil, err
		}
		return start(m)
	}
}

func (m *movers) populate() error {
	return m.world.SpawnBatch(m.template, len(m.entities), func(batch ecs.Batch) {
		copy(m.entities, batch.Entities())
		velocities := m.velocities.Batch(batch)
		for i := range velocities {
			velocities[i] = velocityOf(i)
		}
	})
}

func (m *movers) clear() error {
	m.query.Despawn()
	return nil
}

// checkMoved checks that each entity is where the given number of steps should have moved it.
func (m *movers) checkMoved(steps int) error {
	if got := m.query.Count(); got != len(m.entities) {
		return fmt.Errorf("there are %d movers, not %d", got, len(m.entities))
	}
	elapsed := float32(steps) * delta
	for i, e := range m.entities {
		vel := velocityOf(i)
		want := position{vel.X * elapsed, vel.Y * elapsed}
		if got := m.positions.Get(e); got == nil || *got != want || *m.velocities.Get(e) != vel {
			return fmt.Errorf("entity %d is at %v with velocity %v, not at %v with %v", e, got, m.velocities.Get(e), want, vel)
		}
	}
	return nil
}
