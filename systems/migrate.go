package systems

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// PrepareRedefinitions is for Tickwire's own packages. It migrates the changes that handlers have yet to get,
// and returns a function that applies those and the redefinitions together. Until that call, nothing is migrated.
func (s *Scripts) PrepareRedefinitions(redefinitions []*ecs.Redefinition) (apply func() error, err error) {
	sim := s.sim
	var migrations []ecs.Migration
	for _, r := range redefinitions {
		if !r.Plain() {
			migrations = append(migrations, r.Migration)
		}
	}
	if len(migrations) > 0 {
		sim.settleChanges()
	}
	deferred, err := migrateDeferred(sim.deferred, migrations)
	if err != nil {
		return nil, err
	}
	return func() error {
		for _, r := range redefinitions {
			if err := r.Apply(); err != nil {
				return err
			}
		}
		if len(migrations) > 0 {
			sim.deferred = deferred
			sim.forgetChanges() // To the handlers, a migration is no change.
		}
		return nil
	}, nil
}

// forgetChanges makes the change handlers take the world as it is now for granted.
func (s *Simulation) forgetChanges() {
	if s.now.Number > 0 { // Before the first tick, every entity counts as added anyway.
		for _, tracked := range s.linked.tracked {
			tracked.tracker.Changes()
		}
	}
}

// migrateDeferred returns a copy of the changes, with the components' present names and values.
func migrateDeferred(changes []deferredChange, migrations []ecs.Migration) ([]deferredChange, error) {
	byStoredName := map[string]ecs.Migration{}
	for _, m := range migrations {
		if stored, _ := m.Names(); !m.Plain() {
			byStoredName[stored] = m
		}
	}
	if len(byStoredName) == 0 {
		return changes, nil
	}
	changes = slices.Clone(changes)
	for i := range changes {
		if err := changes[i].migrate(byStoredName); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func (d *deferredChange) migrate(byStoredName map[string]ecs.Migration) (err error) {
	d.components = slices.Clone(d.components)
	for i, name := range d.components {
		if m, found := byStoredName[name]; found {
			_, d.components[i] = m.Names()
		}
	}
	m, found := byStoredName[d.component]
	if !found {
		return nil
	}
	if _, d.component = m.Names(); d.kind != ecs.Added {
		d.old, err = m.Convert(d.entity, d.old)
	}
	if d.kind != ecs.Removed && err == nil {
		d.now, err = m.Convert(d.entity, d.now)
	}
	return err
}
