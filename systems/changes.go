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
	index     *ecs.Index // of a Watch: its subjects are those that refer to the changed entity
}

var changeNames = [...]string{ecs.Added: "OnAdded", ecs.Changed: "OnChanged", ecs.Removed: "OnRemoved"}

// OnChange hears one kind of net change to a component, after the tick's
// systems. The filter applies to the entity as it is, or as it was before a
// removal. The change's records are copies, valid during the call; its Table may be nil. OnAdded,
// OnChanged and OnRemoved are the typed forms.
func (r *Rules) OnChange(c *ecs.Component, kind ecs.ChangeKind, filter ecs.Filter, run func(ecs.Change) error) {
	r.mustBeThawed("add a rule")
	h := changeHandler{component: c, kinds: []ecs.ChangeKind{kind}, filter: filter}
	h.guard = &guard{name: fmt.Sprintf("%s(%q)", changeNames[kind], c.Name()), tallied: true, reportsWrites: r.areScripts()}
	h.run = func(_ ecs.Entity, change ecs.Change) error { return run(change) }
	r.onChange = append(r.onChange, h)
	r.revision++
}

// Watch makes one object react to another. When the component c of an entity
// changes or goes, run is called for each watcher that refers to that entity
// through the indexed field.
func (r *Rules) Watch(reference *ecs.Index, c *ecs.Component, run func(watcher ecs.Entity, change ecs.Change) error) {
	r.mustBeThawed("add a rule")
	h := changeHandler{component: c, kinds: []ecs.ChangeKind{ecs.Changed, ecs.Removed}, index: reference}
	h.guard, h.run = &guard{name: fmt.Sprintf("Watch of %q", c.Name()), tallied: true, reportsWrites: r.areScripts()}, run
	r.onChange = append(r.onChange, h)
	r.revision++
}

// OnAdded hears of each entity that has gained a T, by a spawn or an add.
func OnAdded[T any](room *Room, run func(e ecs.Entity, added *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Added, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.New)) })
}

// OnChanged hears of each entity whose T has changed.
func OnChanged[T any](room *Room, run func(e ecs.Entity, old, now *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Changed, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.Old), ecs.As[T](c.New)) })
}

// OnRemoved hears of each entity that has lost its T, by a despawn or a remove.
func OnRemoved[T any](room *Room, run func(e ecs.Entity, old *T) error, terms ...ecs.Term) {
	onTyped[T](room, ecs.Removed, terms, func(c ecs.Change) error { return run(c.Entity, ecs.As[T](c.Old)) })
}

func onTyped[T any](room *Room, kind ecs.ChangeKind, terms []ecs.Term, run func(ecs.Change) error) {
	room.OnChange(ecs.NewMap[T](room.world).Component(), kind, ecs.NewFilter(room.world, terms...), run)
}

// An observedComponent is one that has handlers. No other is tracked.
type observedComponent struct {
	component *ecs.Component
	tracker   *ecs.Tracker
	handlers  []changeHandler
	subjects  []ecs.Entity
}

// observeComponents groups handlers by component. A component that was observed
// before keeps its tracker, so that no change is lost or heard twice.
func (r *Room) observeComponents(handlers []changeHandler) (observed []*observedComponent) {
	for _, h := range handlers {
		isSame := func(o *observedComponent) bool { return o.component == h.component }
		i := slices.IndexFunc(observed, isSame)
		if i < 0 {
			o := &observedComponent{component: h.component}
			if earlier := slices.IndexFunc(r.linked.observed, isSame); earlier >= 0 {
				o.tracker = r.linked.observed[earlier].tracker
				o.tracker.FollowSchema()
			} else if o.tracker = r.world.NewTracker(h.component); r.started {
				o.tracker.Changes() // what is there already is no news
			}
			i, observed = len(observed), append(observed, o)
		}
		observed[i].handlers = append(observed[i].handlers, h)
	}
	return observed
}

func (r *Room) tellChanges(o *observedComponent) (heard bool) {
	for _, change := range o.tracker.Changes() {
		heard = r.tellChange(o, change, func(f ecs.Filter) bool { return f.Matches(change.Table) }) || heard
	}
	return heard
}

func (r *Room) tellChange(o *observedComponent, change ecs.Change, matches func(ecs.Filter) bool) (heard bool) {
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
			if !r.overtaken(o.component, change) && (h.index == nil || r.world.Alive(subject)) {
				r.run(h.guard, func() error { return h.run(subject, change) })
				heard = true
			}
		}
	}
	return heard
}

// overtaken reports whether an earlier handler has removed what changed. The
// removal is then heard instead, in the next round. An addition is heard even so,
// to keep additions and removals in pairs.
func (r *Room) overtaken(c *ecs.Component, change ecs.Change) bool {
	return change.Kind == ecs.Changed && !r.world.Has(change.Entity, c)
}
