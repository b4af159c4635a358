package modscript

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxWatchers is low because each keeps a copy of a component's columns.
const maxWatchers = 128

// A watcher is a subscription to one kind of change in the replica.
type watcher struct {
	*Subscription
	kind      ecs.ChangeKind
	component *ecs.Component
	filter    ecs.Filter
	store     string
	tracker   *ecs.Tracker
	private   map[ecs.Entity]fieldSet // the private fields that could be read at the last change
}

// A fieldSet has a bit for each field, by index.
type fieldSet uint64

func (set fieldSet) allows(f *ecs.Field) bool { return f.Send == ecs.SendAll || set>>f.Index()&1 != 0 }

// onChange returns the method that subscribes to one kind of change.
func (h *Half) onChange(method string, kind ecs.ChangeKind) lua.LGFunction {
	return func(L *lua.LState) int {
		options := filterOptions.Options(L, "Events:"+method, L.Get(4))
		w := &watcher{
			kind: kind, component: h.face.Component(L, L.ToString(2)), store: options.String("store"),
			filter:  ecs.Filter{With: h.components(L, options.Strings("with")), Without: h.components(L, options.Strings("without"))},
			private: map[ecs.Entity]fieldSet{},
		}
		if h.pruneWatchers(); len(h.watchers) == maxWatchers {
			api.Raisef(L, "Events:%s: a module may watch for at most %d changes at once", method, maxWatchers)
		}
		w.Subscription = h.Subscribe(L, L.ToFunction(3))
		w.tracker = h.config.World.NewTracker(w.component)
		h.watchers = append(h.watchers, w)
		if kind != ecs.Added { // The first look only adds, and later ones are measured from it.
			vm.Charge(L, h.look(w))
		}
		return api.Result(L, w.Value())
	}
}

func (h *Half) components(L *lua.LState, names []string) (found []*ecs.Component) {
	for _, name := range names {
		found = append(found, h.face.Component(L, name))
	}
	return found
}

func (h *Half) pruneWatchers() {
	h.watchers = slices.DeleteFunc(h.watchers, func(w *watcher) bool { return !w.Active() })
}

func (h *Half) planChanges() {
	h.pruneWatchers()
	for _, w := range h.watchers {
		h.look(w)
	}
}

// look adds a job for each change that the watcher wants. The tracker's records are
// copies that last until its next look, which is after the round.
func (h *Half) look(w *watcher) (changes int) {
	all := w.tracker.Changes()
	for _, change := range all {
		before, after := h.readable(w, change)
		if change.Kind == w.kind && w.filter.Matches(change.Table) && (w.store == "" || change.Table.Store().Name() == w.store) {
			h.round.add(func(*lua.LState) {
				h.round.callEach(subscribers{w.Subscription}, func(L *lua.LState) int { return h.pushChange(L, change, before, after) })
			})
		}
	}
	return len(all)
}

// readable remembers which fields were sent, since a replica no longer knows after a removal.
func (h *Half) readable(w *watcher, change ecs.Change) (before, after fieldSet) {
	before = w.private[change.Entity]
	delete(w.private, change.Entity)
	if change.Kind == ecs.Removed {
		return before, 0
	}
	for _, f := range change.New.Schema().Fields() {
		if f.Send != ecs.SendAll && h.reads(change.Entity, w.component, f) {
			after |= 1 << f.Index()
		}
	}
	if after != 0 {
		w.private[change.Entity] = after
	}
	return before, after
}

func (h *Half) pushChange(L *lua.LState, change ecs.Change, before, after fieldSet) int {
	args := []lua.LValue{h.face.Entity(change.Entity)}
	if change.Old.Valid() {
		args = append(args, h.face.CopyFields(L, change.Old, before.allows))
	}
	if change.New.Valid() {
		args = append(args, h.face.CopyFields(L, change.New, after.allows))
	}
	return pushAll(L, args)
}
