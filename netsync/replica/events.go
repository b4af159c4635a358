package replica

import (
	"github.com/tickwire/tickwire/ecs"
)

type listener struct {
	tracker *ecs.Tracker
	hear    func(ecs.Change)
}

// OnChange hears every net change to a component, once a frame is in the world.
// What is there already is heard as added, after the next frame. The change's
// records are valid during the call. When the server redefines a component, values
// carry over by field name, and that alone is no change.
func (r *Replica) OnChange(c *ecs.Component, hear func(ecs.Change)) {
	r.listeners = append(r.listeners, &listener{r.world.NewTracker(c), hear})
}

// OnAdded hears of each entity that has gained a T, or has come into view with one.
func OnAdded[T any](r *Replica, hear func(e ecs.Entity, added *T)) {
	onKind[T](r, ecs.Added, func(c ecs.Change) { hear(c.Entity, ecs.As[T](c.New)) })
}

// OnChanged hears of each entity whose T has changed.
func OnChanged[T any](r *Replica, hear func(e ecs.Entity, old, now *T)) {
	onKind[T](r, ecs.Changed, func(c ecs.Change) { hear(c.Entity, ecs.As[T](c.Old), ecs.As[T](c.New)) })
}

// OnRemoved hears of each entity that has lost its T, has despawned, or has left the view.
func OnRemoved[T any](r *Replica, hear func(e ecs.Entity, old *T)) {
	onKind[T](r, ecs.Removed, func(c ecs.Change) { hear(c.Entity, ecs.As[T](c.Old)) })
}

func onKind[T any](r *Replica, kind ecs.ChangeKind, hear func(ecs.Change)) {
	r.OnChange(ecs.NewMap[T](r.world).Component(), func(c ecs.Change) {
		if c.Kind == kind {
			hear(c)
		}
	})
}

func (r *Replica) tellListeners() {
	for _, l := range r.listeners {
		for _, change := range l.tracker.Changes() {
			l.hear(change)
		}
	}
}
