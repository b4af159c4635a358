package scripting

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// Prepare is like Load, for a room that is running other scripts. It neither reads nor changes the room's state,
// so any goroutine may call it while the room ticks.
//
// The top levels see what they would in a new room of the same seed: tick 0 and
// the first random numbers. So a reload declares the same as a restart would.
func (p *Program) Prepare(room *systems.Room, c Config) (*Instance, error) {
	return p.newInstance(systems.NewSimulation(room.Config()), &room.Simulation, room, c)
}

// CheckTakeOver migrates the world's values on the side, for TakeOver. It returns an error for each value that
// would be lost, for a migrate that fails, and for each component that no longer matches its Go struct.
func (i *Instance) CheckTakeOver(old *Instance) error {
	world := i.sim.World()
	errs := append(i.checkReplacements(old), old.checkReplacements(i)...)
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	total := len(world.Components())
	var redefinitions []*ecs.Redefinition
	var kept []*ecs.Component
	for _, c := range i.components {
		isSame := func(other *ecs.Component) bool { return other.Name() == c.schema.Name() }
		if existing := predecessor(world, c.schema, old); existing != nil {
			r, err := world.PrepareRedefine(existing, c.schema)
			if err == nil {
				redefinitions, err = append(redefinitions, r), errors.Join(r.Losses...)
			}
			kept, errs = append(kept, existing), append(errs, c.site.locate(err))
		} else if !slices.ContainsFunc(world.Components(), isSame) {
			if total++; total > ecs.MaxComponents {
				errs = append(errs, fmt.Errorf("%s: component %s is one too many: the limit is %d types, and removed ones count until a restart",
					c.site, c.schema.Name(), ecs.MaxComponents))
			}
		}
	}
	for at, c := range i.dropped(old) {
		if err := world.CheckRetire(c); err != nil && !slices.Contains(kept, c) {
			errs = append(errs, fmt.Errorf("%s: the component that was declared here is gone: %w", at, err))
		}
	}
	err := errors.Join(errs...)
	if err == nil {
		i.redefine, err = i.sim.Scripts().PrepareRedefinitions(redefinitions)
	}
	return err
}

// predecessor returns the component of the world that a schema declares anew, or nil. Under a former name that is
// only a component of the old scripts, and not one that Go code knows by its struct.
func predecessor(world *ecs.World, schema *ecs.Schema, old *Instance) *ecs.Component {
	if c, unknown := world.Component(schema.Name()); unknown == nil {
		return c
	}
	for _, name := range schema.Options().Was {
		if c, unknown := world.Component(name); unknown == nil && old.declares(name) && !c.HasStruct() {
			return c
		}
	}
	return nil
}

// checkReplacements returns an error for each built-in component that i replaces and other does not.
func (i *Instance) checkReplacements(other *Instance) (errs []error) {
	for _, c := range i.components {
		if name := c.schema.Name(); c.replacesBuiltin && !other.declares(name) {
			errs = append(errs, fmt.Errorf("%s: changing between the built-in %s and the game's own needs a restart", c.site, name))
		}
	}
	return errs
}

func (i *Instance) declares(component string) bool {
	return slices.ContainsFunc(i.components, func(c declaredComponent) bool { return c.schema.Name() == component })
}

// TakeOver replaces the components that the instance old declared with those that this instance declares. Call it
// right after CheckTakeOver has succeeded. Afterwards, call Link and close old.
func (i *Instance) TakeOver(old *Instance) error {
	if err := i.redefine(); err != nil {
		return err
	}
	i.redefine = nil // This frees the copies of the migrated values.
	for _, c := range i.dropped(old) {
		if err := i.sim.World().Retire(c); err != nil {
			return err
		}
	}
	return i.defineComponents()
}

// dropped yields the components that only old declares.
func (i *Instance) dropped(old *Instance) iter.Seq2[site, *ecs.Component] {
	return func(yield func(site, *ecs.Component) bool) {
		for _, was := range old.components {
			name := was.schema.Name()
			if c, unknown := i.sim.World().Component(name); !i.declares(name) && unknown == nil && !yield(was.site, c) {
				return
			}
		}
	}
}
