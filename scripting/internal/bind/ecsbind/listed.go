package ecsbind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Queries of a face with [Hooks.List]. They touch only what is listed, and leave
// nothing behind in the world.

const (
	maxListedTerms = 32
	maxStoreName   = 256
	listedPerOne   = 2 // this many listed entities, looked at, cost one
	recentFinds    = 4 // how many selections' matches a face remembers
)

// A selection is a query over listed entities.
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
	s := selection{w: w, with: w.named(L)}
	if name := held[storeName](L.Get(1)); name != nil {
		s.store = string(*name)
	}
	return s
}

func (s selection) contains(e ecs.Entity) bool {
	table, _ := s.w.world.Locate(e)
	return table != nil && (s.store == "" || table.Store().Name() == s.store) && ecs.Filter{With: s.with}.Matches(table)
}

// found is the matches of a selection in one step, during which the world stands still.
type found struct {
	selection
	step   uint64
	ids    []ecs.Entity
	weight lua.LValue // nil until a loop has taken the ids, which it may keep beyond the step
}

// find returns the selection's matches. Only its first use in a step looks for them,
// and pays for that. The result is valid until the next call.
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
	vm.Charge(L, len(listed)*(1+len(s.with)/copyCost)/listedPerOne)
	return f
}

// lend gives the ids to a loop, along with what they weigh. All loops share one copy.
func (f *found) lend(L *lua.LState) (*walk, lua.LValue) {
	if f.weight == nil {
		f.ids = slices.Clone(f.ids) // the buffer may be far larger
		f.weight = vm.Weight(L, len(f.ids)*idBytes)
	}
	return &walk{ids: f.ids}, f.weight
}

// first looks again if its entity went while the charge kept the script waiting.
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

// Listed returns the entities that have a component, in order of id. It is
// charged, so in a task some may have gone when it returns.
func (w *World) Listed(L *lua.LState, with *ecs.Component) []ecs.Entity {
	return slices.Clone(selection{w: w, with: []*ecs.Component{with}}.find(L).ids)
}

// listedStore makes a new value each time, since a script chooses the names.
func (w *World) listedStore(L *lua.LState, name string) lua.LValue {
	if len(name) > maxStoreName {
		api.Raisef(L, "a store's name has at most %d bytes", maxStoreName)
	}
	vm.Allocate(L, len(name))
	return api.NewObject(w.storeMeta, new(storeName(name)))
}

// Holds makes a storeName a vm.Holder.
func (name *storeName) Holds() (int, []lua.LValue) { return len(*name), nil }

func sameStore(L *lua.LState) int {
	a, b := held[storeName](L.Get(1)), held[storeName](L.Get(2))
	return api.Result(L, lua.LBool(a != nil && b != nil && *a == *b))
}
