package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// A watcher is a subscription to one kind of change of one component in the replica.
type watcher struct {
	*Subscription
	view      *view
	kind      ecs.ChangeKind
	component *ecs.Component
	filter    ecs.Filter
	store     string
	tracker   *ecs.Tracker
	private   map[ecs.Entity]fieldSet // the private fields that the player could read at the entity's last change
}

// A fieldSet has a bit for each field, by index.
type fieldSet uint64

func (set fieldSet) allows(f *ecs.Field) bool { return f.Send == ecs.SendAll || set>>f.Index()&1 != 0 }

// poll adds a job to the round for each change that the watcher wants. The tracker's
// records are copies that stay valid until the next poll, which comes after the round.
func (w *watcher) poll() (changes int) {
	all, round := w.tracker.Changes(), w.callbacks.round
	for _, change := range all {
		before, after := w.readable(change)
		if change.Kind == w.kind && w.filter.Matches(change.Table) && (w.store == "" || change.Table.Store().Name() == w.store) {
			round.add(func(*lua.LState) {
				round.callEach(subscribers{w.Subscription}, func(L *lua.LState) int { return w.pushChange(L, change, before, after) })
			})
		}
	}
	return len(all)
}

// readable returns the private fields that the player could read before and after a change. The watcher has to
// remember them, because a replica no longer knows which fields were readable once the component is removed.
func (w *watcher) readable(change ecs.Change) (before, after fieldSet) {
	before = w.private[change.Entity]
	delete(w.private, change.Entity)
	if change.Kind == ecs.Removed {
		return before, 0
	}
	for _, f := range change.New.Schema().Fields() {
		if f.Send != ecs.SendAll && w.view.reads(change.Entity, w.component, f) {
			after |= 1 << f.Index()
		}
	}
	if after != 0 {
		w.private[change.Entity] = after
	}
	return before, after
}

func (w *watcher) pushChange(L *lua.LState, change ecs.Change, before, after fieldSet) int {
	args := []lua.LValue{w.view.Entity(change.Entity)}
	if change.Old.Valid() {
		args = append(args, w.view.CopyFields(L, change.Old, before.allows))
	}
	if change.New.Valid() {
		args = append(args, w.view.CopyFields(L, change.New, after.allows))
	}
	return pushAll(L, args)
}
