package replica

import (
	"github.com/tickwire/tickwire/ecs"
)

type listener struct {
	tracker *ecs.Tracker
	handler func(ecs.Change)
}

// OnChange calls handler for every net change to a component, once a frame is in the world.
// Components that exist already are reported as added, after the next frame. The change's records
// are valid only during the call. When the server redefines a component, values carry over by field
// name, and that alone is not reported as a change.
func (r *Replica) OnChange(c *ecs.Component, handler func(ecs.Change)) {
	r.listeners = append(r.listeners, &listener{r.world.NewTracker(c), handler})
}

// OnAdded calls handler for each entity that has gained a T, or has come into view with a T.
func OnAdded[T any](r *Replica, handler func(e ecs.Entity, added *T)) {
	onKind[T](r, ecs.Added, func(c ecs.Change) { handler(c.Entity, ecs.As[T](c.New)) })
}

// OnChanged calls handler for each entity whose T has changed.
func OnChanged[T any](r *Replica, handler func(e ecs.Entity, old, now *T)) {
	onKind[T](r, ecs.Changed, func(c ecs.Change) { handler(c.Entity, ecs.As[T](c.Old), ecs.As[T](c.New)) })
}

// OnRemoved calls handler for each entity that has lost its T, has despawned, or has left the view.
func OnRemoved[T any](r *Replica, handler func(e ecs.Entity, old *T)) {
	onKind[T](r, ecs.Removed, func(c ecs.Change) { handler(c.Entity, ecs.As[T](c.Old)) })
}

func onKind[T any](r *Replica, kind ecs.ChangeKind, handler func(ecs.Change)) {
	r.OnChange(ecs.NewMap[T](r.world).Component(), func(c ecs.Change) {
		if c.Kind == kind {
			handler(c)
		}
	})
}
