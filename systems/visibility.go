package systems

import "github.com/tickwire/tickwire/ecs"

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

// AddVisibilityRule narrows what players see. An object that has c is shown to a
// player only if the built-in rules and allows both say so, even if it is the
// player's own. allows runs on every tick for each such pair, and must only read.
// If it panics, the object is hidden.
func (r *Room) AddVisibilityRule(c *ecs.Component, allows func(player, object ecs.Entity) bool) {
	r.mustBeThawed("add a rule")
	g := &guard{name: "the visibility rule for " + c.Name()}
	r.views.AddRule(c, func(player, object ecs.Entity) (allowed bool) {
		r.run(g, func() error {
			allowed = allows(player, object)
			return nil
		})
		return allowed
	})
}
