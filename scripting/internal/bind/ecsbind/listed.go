package ecsbind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// This file has the queries of a player's module. They examine only the entities that [Hooks.List] returns, and
// create no query or store in the world.

const (
	maxListedTerms       = 32
	maxStoreName         = 256
	listedPerInstruction = 2 // listed entities that are examined for the charge of one instruction
	recentFinds          = 4 // how many query results a binding caches
)

// A selection is a query over the entities that Hooks.List returns.
type selection struct {
	w     *World
	with  []*ecs.Component
	store string // empty means any
}

// selected returns the selection of a method whose arguments are names of components.
func (w *World) selected(L *lua.LState) selection {
	if L.GetTop()-1 > maxListedTerms {
		api.Raisef(L, "a query may name at most %d components", maxListedTerms)
	}
	s := selection{w: w, with: w.namedComponents(L)}
	if name := held[storeName](L.Get(1)); name != nil {
		s.store = string(*name)
	}
	return s
}

func (s selection) contains(e ecs.Entity) bool {
	table, _ := s.w.world.Locate(e)
	return table != nil && (s.store == "" || table.Store().Name() == s.store) && ecs.Filter{With: s.with}.Matches(table)
}

// found caches the matches of a selection for one step, which is a tick on the server or a frame on the client.
// The world does not change during a step.
type found struct {
	selection
	step   uint64
	ids    []ecs.Entity
	weight lua.LValue // counts the ids as script memory once a loop uses them, since a loop may outlast the step
}

// find returns the selection's matches. Only the first call in a step searches, and is charged for
// the search. The result is valid until the next call.
func (s selection) find(L *lua.LState) *found {
	vm.Charge(L, copyCost+len(s.with))
	w, step := s.w, s.w.hooks.Step()
	for i := range w.recent {
		if f := &w.recent[i]; f.step == step && f.store == s.store && slices.Equal(f.with, s.with) {
			return f
		}
	}
	f := &w.recent[w.finds%len(w.recent)]
	w.finds++
	if f.weight != nil {
		f.ids = nil
	}
	*f = found{selection: s, step: step, ids: f.ids[:0]}
	var first *ecs.Component
	if len(s.with) > 0 {
		first = s.with[0]
	}
	listed := w.hooks.List(first)
	for _, e := range listed {
		if s.contains(e) && w.sees(e) {
			f.ids = append(f.ids, e)
		}
	}
	vm.Charge(L, len(listed)*(1+len(s.with)/copyCost)/listedPerInstruction)
	return f
}

// share returns a walk over the ids, and a Lua value that makes the ids count as the script's memory. All loops
// over these matches share one copy of the ids.
func (f *found) share(L *lua.LState) (*walk, lua.LValue) {
	if f.weight == nil {
		f.ids = slices.Clone(f.ids) // the buffer may be far larger
		f.weight = vm.Weight(L, len(f.ids)*idBytes)
	}
	return &walk{ids: f.ids}, f.weight
}

// first returns the first match. It searches again if that entity vanished while the script was
// suspended.
func (s selection) first(L *lua.LState) ecs.Entity {
	for {
		ids := s.find(L).ids
		if len(ids) == 0 {
			return ecs.None
		}
		if s.contains(ids[0]) && s.w.sees(ids[0]) {
			return ids[0]
		}
	}
}

// Listed returns the visible entities that have a component, in order of id. Charging for the search may suspend
// the script, so some of the entities may have vanished by the time Listed returns.
func (w *World) Listed(L *lua.LState, with *ecs.Component) []ecs.Entity {
	return slices.Clone(selection{w: w, with: []*ecs.Component{with}}.find(L).ids)
}

// listedStore returns the Lua object of a store for a player's module. It makes a new object each time, since a
// cache keyed by names that a script chooses could grow without limit.
func (w *World) listedStore(L *lua.LState, name string) lua.LValue {
	if len(name) > maxStoreName {
		api.Raisef(L, "a store's name has at most %d bytes", maxStoreName)
	}
	vm.Allocate(L, len(name))
	return api.NewObject(w.storeMeta, new(storeName(name)))
}

// Holds implements vm.Holder.
func (name *storeName) Holds() (int, []lua.LValue) { return len(*name), nil }

func sameStore(L *lua.LState) int {
	a, b := held[storeName](L.Get(1)), held[storeName](L.Get(2))
	return api.Result(L, lua.LBool(a != nil && b != nil && *a == *b))
}
