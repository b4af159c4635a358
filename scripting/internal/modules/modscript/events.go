package modscript

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxWatchers limits a script's OnAdded, OnChanged and OnRemoved handlers. It is low because each watcher keeps
// a copy of a component's columns.
const maxWatchers = 128

var filterOptions = api.Class{Name: "Filter", Doc: "Narrows the entities that a handler hears of.", Side: api.Client, Members: ecsbind.FilterMembers}

// Events tells a script about the game's notifications, and about changes to a client's replica.
type Events struct {
	callbacks *Callbacks
	view      *view
	loaded    func() bool // reports whether the script's top level has ended
	masks     bool        // entities that the player does not see must be removed from a notification's data

	listeners subscribers
	watchers  []*watcher
}

func (ev *Events) class() api.Class {
	onChange := func(name string, kind ecs.ChangeKind, values, doc string) api.Member {
		return api.Member{Name: name, Run: ev.onChange(name, kind), Side: api.Client, Doc: doc,
			Signature: "(component: string, handler: fun(entity: Entity, " + values + "), filter?: Filter): Subscription"}
	}
	return api.Class{Name: "Events", Doc: "What happens in the game.", Global: true, Members: []api.Member{
		{Name: "On", Signature: "(name: string, handler: fun(data: any, entity: Entity?)): Subscription", Run: ev.on,
			Doc: "Hears what the game notifies this player of, and the entity that it is about."},
		onChange("OnAdded", ecs.Added, "new: table", "Hears of each entity that has a component now, and of each that gains it or comes into view."),
		onChange("OnChanged", ecs.Changed, "old: table, new: table", "Hears of each entity whose component has changed since the last frame."),
		onChange("OnRemoved", ecs.Removed, "old: table", "Hears of each entity that loses a component or leaves the view."),
	}}
}

func (ev *Events) on(L *lua.LState) int {
	name := checkName(L, "Events:On")
	s := ev.callbacks.Subscribe(L, L.ToFunction(3))
	s.event = name
	return ev.listeners.add(L, s)
}

// Notify queues a notification that the game has sent to the player. about is the entity that the notification
// concerns, or None. If Config.Sees is set, entities in the data that the player does not see become nil. The
// script keeps the data, and never changes it.
func (ev *Events) Notify(name string, about ecs.Entity, data any) {
	if ev.loaded() && len(ev.listeners) == 0 {
		return
	}
	f := measure(data)
	if f.entities > 0 && ev.masks {
		data = payload.Mask(data, ev.view.Exists)
	}
	ev.callbacks.post(queuedJob{weight: f.weight, run: func(L *lua.LState) {
		listeners := ev.listeners.filter(L, func(s *Subscription) bool { return s.event == name })
		ev.callbacks.round.callEach(listeners, func(L *lua.LState) int {
			return pushAll(L, []lua.LValue{ev.view.ToLua(L, data), ev.view.Entity(about)})
		})
	}})
}

// onChange returns the method that subscribes to one kind of change.
func (ev *Events) onChange(method string, kind ecs.ChangeKind) lua.LGFunction {
	return func(L *lua.LState) int {
		v, options := ev.view, filterOptions.Options(L, "Events:"+method, L.Get(4))
		w := &watcher{
			view: v, kind: kind, component: v.Component(L, L.ToString(2)), store: options.String("store"),
			filter:  ecs.Filter{With: v.components(L, options.Strings("with")), Without: v.components(L, options.Strings("without"))},
			private: map[ecs.Entity]fieldSet{},
		}
		if ev.pruneWatchers(); len(ev.watchers) == maxWatchers {
			api.Raisef(L, "Events:%s: a module may watch for at most %d changes at once", method, maxWatchers)
		}
		w.Subscription = ev.callbacks.Subscribe(L, L.ToFunction(3))
		w.tracker = v.source.NewTracker(w.component)
		ev.watchers = append(ev.watchers, w)
		if kind != ecs.Added { // A first poll reports every entity as added, and sets the baseline for later polls.
			vm.Charge(L, w.poll())
		}
		return api.Result(L, w.Value())
	}
}

func (ev *Events) pruneWatchers() {
	ev.watchers = slices.DeleteFunc(ev.watchers, func(w *watcher) bool { return !w.Active() })
}

func (ev *Events) plan() {
	ev.pruneWatchers()
	for _, w := range ev.watchers {
		w.poll()
	}
}
