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

// CheckTakeOver returns an error for each value in the world that TakeOver would
// lose, and for each component that no longer matches its Go struct.
func (i *Instance) CheckTakeOver(old *Instance) error {
	world := i.sim.World()
	errs := append(i.checkReplacements(old), old.checkReplacements(i)...)
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	total := len(world.Components())
	for _, c := range i.components {
		isSame := func(other *ecs.Component) bool { return other.Name() == c.schema.Name() }
		if existing, unknown := world.Component(c.schema.Name()); unknown == nil {
			r, err := world.PrepareRedefine(existing, c.schema)
			if err == nil {
				err = errors.Join(r.Losses...)
			}
			errs = append(errs, c.site.locate(err))
		} else if !slices.ContainsFunc(world.Components(), isSame) {
			if total++; total > ecs.MaxComponents {
				errs = append(errs, fmt.Errorf("%s: component %s is one too many: the limit is %d types, and removed ones count until a restart",
					c.site, c.schema.Name(), ecs.MaxComponents))
			}
		}
	}
	for at, c := range i.dropped(old) {
		if err := world.CheckRetire(c); err != nil {
			errs = append(errs, fmt.Errorf("%s: the component that was declared here is gone: %w", at, err))
		}
	}
	return errors.Join(errs...)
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

// TakeOver replaces the components that the instance old declared with those that this instance declares. Call
// CheckTakeOver first, because an error here may leave the replacement half done. Afterwards, call Link and
// close old.
func (i *Instance) TakeOver(old *Instance) error {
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
