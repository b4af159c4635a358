package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

// playerViews lets rules ask and decide what each player sees. Package visibility does the work.
type playerViews struct {
	sim   *Simulation
	views *visibility.Views
	stale bool // since the last update a player has arrived, or a handler has run outside a tick's steps
}

func (v *playerViews) invalidateViews() { v.stale = true }

func (v *playerViews) update() {
	v.views.Update()
	v.stale = false
}

// Views says who sees what, and what has changed about that in this tick. It is for observers to read.
func (v *playerViews) Views() *visibility.Views { return v.views }

// Sees reports whether an object is in a player's view. Views are worked out
// at the end of each tick, and once more before the commands if players have come or gone.
func (v *playerViews) Sees(player, object ecs.Entity) bool {
	view := v.views.Of(player)
	return view != nil && view.Sees(object)
}

// Hide hides a store from a player, including the player's own objects in it.
func (v *playerViews) Hide(store *ecs.Store, player ecs.Entity) error {
	return v.setHidden("hide a store", store, player, true)
}

// Show undoes Hide.
func (v *playerViews) Show(store *ecs.Store, player ecs.Entity) error {
	return v.setHidden("show a store", store, player, false)
}

func (v *playerViews) setHidden(action string, store *ecs.Store, player ecs.Entity, hidden bool) error {
	if err := checkNotFrozen(v.sim.world, action); err != nil {
		return err
	}
	view := v.views.Of(player)
	if view == nil {
		return fmt.Errorf("cannot %s: %w", action, errNotPlayer)
	}
	view.SetHidden(store, hidden)
	return nil
}

// AddVisibilityRule narrows what players see. An object that has c is shown to a
// player only if the built-in rules and allows both say so, even if it is the
// player's own. allows runs on every tick for each such pair, and must only read.
// If allows panics, the object is hidden.
func (v *playerViews) AddVisibilityRule(c *ecs.Component, allows func(player, object ecs.Entity) bool) {
	mustNotBeFrozen(v.sim.world, "add a rule")
	g := &guard{name: "the visibility rule for " + c.Name(), batchFaults: true, reportsWrites: true} // It has no writes to report.
	v.views.AddRule(c, func(player, object ecs.Entity) (allowed bool) {
		v.sim.run(g, func() error {
			allowed = allows(player, object)
			return nil
		})
		return allowed
	})
}
