package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
)

func (r *Room) updateViews() {
	r.refreshViews()
	r.deliverNotifications()
}

// catchUpViews leaves the last tick's views to scripts and commands, unless a player
// has come or a handler has run since: that may have moved an object out of sight.
func (r *Room) catchUpViews() {
	if r.viewsLag {
		r.refreshViews()
		r.noteForgotten()
	}
}

func (r *Room) refreshViews() {
	r.noteLastSightings()
	r.views.Update()
	r.viewsLag = false
}

// Sees reports whether an object is in a player's view. Views are worked out
// at the end of each tick, and once more before the commands if players have come or gone.
func (r *Room) Sees(player, object ecs.Entity) bool {
	v := r.views.Of(player)
	return v != nil && v.Sees(object)
}

// Hide hides a store from a player, its own objects there included.
func (r *Room) Hide(store *ecs.Store, player ecs.Entity) error {
	return r.setHidden("hide a store", store, player, true)
}

// Show undoes Hide.
func (r *Room) Show(store *ecs.Store, player ecs.Entity) error {
	return r.setHidden("show a store", store, player, false)
}

func (r *Room) setHidden(action string, store *ecs.Store, player ecs.Entity, hidden bool) error {
	if err := r.checkThawed(action); err != nil {
		return err
	}
	v := r.views.Of(player)
	if v == nil {
		return fmt.Errorf("cannot %s: %w", action, errNotPlayer)
	}
	v.SetHidden(store, hidden)
	return nil
}

// AddVisibilityRule narrows what players see. An object that has c is shown to a
// player only if the built-in rules and allows both say so, even if it is the
// player's own. allows runs on every tick for each such pair, and must only read.
// If it panics, the object is hidden.
func (r *Room) AddVisibilityRule(c *ecs.Component, allows func(player, object ecs.Entity) bool) {
	r.mustBeThawed("add a rule")
	g := &guard{name: "the visibility rule for " + c.Name(), tallied: true, reportsWrites: true} // it only reads
	r.views.AddRule(c, func(player, object ecs.Entity) (allowed bool) {
		r.run(g, func() error {
			allowed = allows(player, object)
			return nil
		})
		return allowed
	})
}
