package ecsbind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// WorldClass returns the class of the global World, with further members.
func (w *World) WorldClass(more ...api.Member) api.Class {
	members := append(w.sharedMembers(), api.Member{
		Name: "Store", Signature: "(name: string): Store", Run: w.openStore, Phase: api.Anytime,
		Doc: "The store with this name.",
	})
	return api.Class{Name: "World", Doc: "The room's objects.", Global: true, Members: append(members, more...)}
}

// StoreClass returns the class of stores, with further members.
func (w *World) StoreClass(more ...api.Member) api.Class {
	members := append(w.sharedMembers(), api.Member{
		Name: "Clear", Signature: "()", Run: w.clear,
		Doc: "Despawns everything in the store.",
	})
	return api.Class{Name: "Store", Doc: "A named layer of objects.", Members: append(members, more...)}
}

// sharedMembers returns the methods that both World and Store have.
func (w *World) sharedMembers() []api.Member {
	return []api.Member{
		{Name: "Spawn", Signature: "(what: string|Components, overrides?: Components): Entity", Run: w.spawn,
			Doc: "Makes an entity from an asset and overrides, or from a table of components."},
		{Name: "Query", Signature: "(...: string): fun(): Entity, ...", Run: w.query,
			Doc: "Loops over the entities that have these components, giving each entity and their values."},
		{Name: "First", Signature: "(...: string): Entity?", Run: w.first,
			Doc: "The first entity that has these components, or nil."},
		{Name: "Count", Signature: "(...: string): integer", Run: w.count,
			Doc: "How many entities have these components."},
	}
}

// A storeName is the Lua object of a store. Making the object does not create the store.
type storeName string

// storeBytes is roughly the memory of an empty store. A store is never freed, so it counts against the scripts'
// memory limit permanently.
const storeBytes = 1024

func (w *World) openStore(L *lua.LState) int {
	name := L.ToString(2)
	if name == "" {
		api.Raisef(L, "a store needs a name")
	}
	if w.hooks.List != nil {
		return api.Result(L, w.listedStore(L, name))
	}
	if w.stores[name] == nil {
		vm.Keep(L, vm.Weight(L, storeBytes+len(name)))
		w.stores[name] = &lua.LUserData{Value: new(storeName(name)), Metatable: w.storeMeta}
	}
	return api.Result(L, w.stores[name])
}

// FindStore returns the store with this name, or nil if it has not been made.
func (w *World) FindStore(name string) *ecs.Store { return w.world.FindStore(name) }

// StoreOf returns the store that a Lua value represents, or nil.
func (w *World) StoreOf(lv lua.LValue) *ecs.Store {
	if name := held[storeName](lv); name != nil {
		return w.world.Store(string(*name))
	}
	return nil
}

func (w *World) clear(L *lua.LState) int {
	w.mustWrite(L)
	members := w.cachedQuery(w.StoreOf(L.Get(1)), nil).AppendEntities(nil)
	vm.Charge(L, len(members)*copyCost)
	for _, e := range members {
		w.despawnFamily(L, e)
	}
	return 0
}

func (w *World) spawn(L *lua.LState) int {
	w.mustWrite(L)
	vm.Charge(L, spawnCost)
	var asset *ecs.Template
	var err error
	components, isUnsent := L.Get(2), false
	if name, isAsset := components.(lua.LString); isAsset {
		isUnsent = w.hooks.IsUnsent != nil && w.hooks.IsUnsent(string(name))
		if !isUnsent || w.hooks.StandIns == nil {
			asset, err = w.world.Asset(string(name))
			api.Check(L, err)
		}
		components = L.Get(3)
	} else if L.Get(3) != lua.LNil {
		api.Raisef(L, "Spawn takes an asset's name and overrides, or one table of components")
	}
	store, patches := w.StoreOf(L.Get(1)), w.takePatches(L, components)
	e, err := w.journal.SpawnPatched(store, asset, patches)
	w.returnPatches(patches)
	api.Check(L, err)
	if isUnsent {
		w.hooks.SpawnedUnsent(e)
	}
	return api.Result(L, w.spawned(e))
}
