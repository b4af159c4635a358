package systems

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

type changeHandler struct {
	handler[func(subject ecs.Entity, change ecs.Change) error]
	component *ecs.Component
	kinds     []ecs.ChangeKind
	filter    ecs.Filter
	index     *ecs.Index // set by Watch, whose subjects are the entities that refer to the changed entity
}

var changeNames = [...]string{ecs.Added: "OnAdded", ecs.Changed: "OnChanged", ecs.Removed: "OnRemoved"}

// OnChange calls run for one kind of net change to a component, after the tick's systems.
// The filter applies to the entity as it is, or as it was before a removal. The change's
// records are copies that are valid during the call, and its Table may be nil.
// OnAdded, OnChanged and OnRemoved are the typed forms.
func (r *Rules) OnChange(c *ecs.Component, kind ecs.ChangeKind, filter ecs.Filter, run func(ecs.Change) error) {
	h := changeHandler{component: c, kinds: []ecs.ChangeKind{kind}, filter: filter}
	h.guard = r.newRule(guard{name: fmt.Sprintf("%s(%q)", changeNames[kind], c.Name()), batchFaults: true})
	h.run = func(_ ecs.Entity, change ecs.Change) error { return run(change) }
	r.onChange = append(r.onChange, h)
}

// Watch makes one object react to another. When the component c of an entity
// changes or is removed, run is called for each watcher that refers to that entity
// through the indexed field.
func (r *Rules) Watch(reference *ecs.Index, c *ecs.Component, run func(watcher ecs.Entity, change ecs.Change) error) {
	h := changeHandler{component: c, kinds: []ecs.ChangeKind{ecs.Changed, ecs.Removed}, index: reference}
	h.guard, h.run = r.newRule(guard{name: fmt.Sprintf("Watch of %q", c.Name()), batchFaults: true}), run
	r.onChange = append(r.onChange, h)
}

// OnAdded calls run for each entity that has gained a T, by a spawn or an add.
func OnAdded[T any](room *Room, run func(e ecs.Entity, added *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Added, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.New)) })
}

// OnChanged calls run for each entity whose T has changed.
func OnChanged[T any](room *Room, run func(e ecs.Entity, old, now *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Changed, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.Old), ecs.As[T](c.New)) })
}

// OnRemoved calls run for each entity that has lost its T, by a despawn or a remove.
func OnRemoved[T any](room *Room, run func(e ecs.Entity, old *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Removed, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.Old)) })
}

func onTyped[T any](room *Room, kind ecs.ChangeKind, terms []ecs.Term, run func(ecs.Change) error) {
	room.OnChange(ecs.NewMap[T](room.World()).Component(), kind, ecs.NewFilter(room.World(), terms...), run)
}

// A trackedComponent is a component that has change handlers. The changes of other components are not tracked.
type trackedComponent struct {
	component *ecs.Component
	tracker   *ecs.Tracker
	handlers  []changeHandler
	subjects  []ecs.Entity
}

// trackComponents groups handlers by component. A component that was tracked
// before keeps its tracker, so that no change is lost or handled twice.
func (s *Simulation) trackComponents(handlers []changeHandler) (tracked []*trackedComponent) {
	for _, h := range handlers {
		isSame := func(o *trackedComponent) bool { return o.component == h.component }
		i := slices.IndexFunc(tracked, isSame)
		if i < 0 {
			o := &trackedComponent{component: h.component}
			if earlier := slices.IndexFunc(s.linked.tracked, isSame); earlier >= 0 {
				o.tracker = s.linked.tracked[earlier].tracker
				o.tracker.FollowSchema()
			} else if o.tracker = s.world.NewTracker(h.component); s.started {
				o.tracker.Changes() // The entities that exist already do not count as added.
			}
			i, tracked = len(tracked), append(tracked, o)
		}
		tracked[i].handlers = append(tracked[i].handlers, h)
	}
	return tracked
}

func (s *Simulation) dispatchChanges(o *trackedComponent) (handled bool) {
	for _, change := range o.tracker.Changes() {
		handled = s.dispatchChange(o, change, func(f ecs.Filter) bool { return f.Matches(change.Table) }) || handled
	}
	return handled
}

func (s *Simulation) dispatchChange(o *trackedComponent, change ecs.Change, matches func(ecs.Filter) bool) (handled bool) {
	for i := range o.handlers {
		h := &o.handlers[i]
		if !slices.Contains(h.kinds, change.Kind) || !matches(h.filter) {
			continue
		}
		if h.index != nil {
			o.subjects = h.index.AppendSources(o.subjects[:0], change.Entity)
		} else {
			o.subjects = append(o.subjects[:0], change.Entity)
		}
		for _, subject := range o.subjects {
			if !s.overtaken(o.component, change) && (h.index == nil || s.world.Alive(subject)) {
				s.run(h.guard, func() error { return h.run(subject, change) })
				handled = true
			}
		}
	}
	return handled
}

// overtaken reports whether a change of value is obsolete, because an earlier handler has removed the component.
// The remaining handlers then skip the change, and get the removal in the next round. An addition is never
// skipped, which keeps additions and removals in pairs.
func (s *Simulation) overtaken(c *ecs.Component, change ecs.Change) bool {
	return change.Kind == ecs.Changed && !s.world.Has(change.Entity, c)
}
