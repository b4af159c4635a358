package benchmarks

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

var editWorkloads = []Workload{
	{"create", "spawn entities one by one, into memory used before", ecsGroup, 15, ecsEntities, withMovers(create)},
	{"create-values", "despawn entities one by one, and spawn them again from two Go values", ecsGroup, 0, ecsEntities, withMovers(createFromValues)},
	{"create-batch", "spawn entities in one batch, into memory used before", ecsGroup, 4, ecsEntities, withMovers(createBatch)},
	{"add-remove", "add a component to each entity, then remove it", ecsGroup, 50, ecsEntities, withMovers(addRemove)},
	{"delete", "despawn entities one by one, oldest first", ecsGroup, 14, ecsEntities, withMovers(despawn)},
}

func create(m *movers) (*Trial, error) {
	return m.spawning(func() (err error) {
		for i := range m.entities {
			if m.entities[i], err = m.world.Spawn(m.template); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

func createFromValues(m *movers) (*Trial, error) {
	return &Trial{
		Step: func() (err error) {
			for _, e := range m.entities {
				m.world.Despawn(e)
			}
			for i := 0; i < len(m.entities) && err == nil; i++ {
				m.entities[i], err = m.world.Spawn(nil, position{0, float32(i)}, velocityOf(i))
			}
			return err
		},
		Check: func() error {
			for i, e := range m.entities {
				if at := m.positions.Get(e); at == nil || *at != (position{0, float32(i)}) || *m.velocities.Get(e) != velocityOf(i) {
					return fmt.Errorf("entity %d does not have the values that it was spawned with", e)
				}
			}
			return nil
		},
	}, nil
}

func createBatch(m *movers) (*Trial, error) {
	return m.spawning(func() error {
		return m.world.SpawnBatch(m.template, len(m.entities), func(batch ecs.Batch) { copy(m.entities, batch.Entities()) })
	}), nil
}

// spawning returns a trial that empties the world before each step. The step must spawn the
// entities and list them in m.entities.
func (m *movers) spawning(step func() error) *Trial {
	return &Trial{Prepare: m.clear, Step: step, Check: func() error {
		if !slices.Equal(m.query.AppendEntities(nil), m.entities) {
			return fmt.Errorf("the world's %d movers are not the %d that were spawned", m.query.Count(), len(m.entities))
		}
		for _, e := range m.entities {
			if got := m.velocities.Get(e); got == nil || *got != (velocity{}) {
				return fmt.Errorf("entity %d has the velocity %v, not the template's", e, got)
			}
		}
		return nil
	}}
}

type health struct{ Current, Max int32 }

func addRemove(m *movers) (*Trial, error) {
	healths, healthy := ecs.NewMap[health](m.world), ecs.NewQuery1[health](m.world)
	added := 0
	return &Trial{
		Step: func() error {
			for _, e := range m.entities {
				if err := healths.Add(e, health{1, 2}); err != nil {
					return err
				}
			}
			added = healthy.Count()
			for _, e := range m.entities {
				healths.Remove(e)
			}
			return nil
		},
		Check: func() error {
			if added != len(m.entities) || healthy.Count() != 0 {
				return fmt.Errorf("%d of %d entities gained the component, and %d kept it", added, len(m.entities), healthy.Count())
			}
			return m.checkMoved(0)
		},
	}, nil
}

func despawn(m *movers) (*Trial, error) {
	return &Trial{
		Prepare: func() error {
			m.query.Despawn()
			return m.populate()
		},
		Step: func() error {
			for _, e := range m.entities {
				m.world.Despawn(e)
			}
			return nil
		},
		Check: func() error {
			if m.query.Count() != 0 || slices.ContainsFunc(m.entities, m.world.Alive) {
				return fmt.Errorf("%d entities are left", m.world.Len())
			}
			return nil
		},
	}, nil
}
