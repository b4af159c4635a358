package face

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scripting/api"
	"github.com/tickwire/tickwire/internal/scripting/vm"
)

// Queries of a face with [Hooks.List]. They touch only what is listed, and leave
// nothing behind in the world.

const (
	maxListedTerms = 32
	maxStoreName   = 256
	listedPerOne   = 2 // this many listed entities, looked at, cost one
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

// each visits the matches until visit returns false. Visit must not charge.
func (s selection) each(L *lua.LState, visit func(ecs.Entity) bool) {
	var first *ecs.Component
	if len(s.with) > 0 {
		first = s.with[0]
	}
	listed := s.w.hooks.List(first)
	for _, e := range listed {
		if s.contains(e) && s.w.sees(e) && !visit(e) {
			break
		}
	}
	vm.Charge(L, copyCost+len(s.with)+len(listed)*(1+len(s.with)/copyCost)/listedPerOne)
}

func (s selection) ids(L *lua.LState) (ids []ecs.Entity) {
	s.each(L, func(e ecs.Entity) bool {
		ids = append(ids, e)
		return true
	})
	return slices.Clip(ids)
}

func (s selection) count(L *lua.LState) (n int) {
	s.each(L, func(ecs.Entity) bool {
		n++
		return true
	})
	return n
}

// first looks again if its entity went while the charge kept the script waiting.
func (s selection) first(L *lua.LState) ecs.Entity {
	for {
		found := ecs.None
		s.each(L, func(e ecs.Entity) bool {
			found = e
			return false
		})
		if found == ecs.None || s.contains(found) && s.w.sees(found) {
			return found
		}
	}
}

// Listed returns the entities that have a component, in order of id. It is
// charged, so in a task some may have gone when it returns.
func (w *World) Listed(L *lua.LState, with *ecs.Component) []ecs.Entity {
	return selection{w: w, with: []*ecs.Component{with}}.ids(L)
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
