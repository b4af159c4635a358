package ecsbind

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// EntityClass returns the class of entities, with further members.
func (w *World) EntityClass(more ...api.Member) api.Class {
	return api.Class{
		Name: "Entity", Doc: "An object. A component's name gives its value, or nil.", Assign: refuseAssignment,
		Other: func(L *lua.LState) int { return api.Result(L, w.getComponent(L, self(L), api.Key(L.Get(2)))) },
		Members: append([]api.Member{
			{Name: "id", Signature: "integer", Run: entityID,
				Doc: "A number that no other entity ever has."},
			{Name: "asset", Signature: "string?", Run: w.assetName,
				Doc: "The asset that it was spawned from, while it is alive. A player may get the name of its base, or none."},
			{Name: "store", Signature: "string?", Run: w.storeName,
				Doc: "The name of its store, while it is alive."},
			{Name: "Has", Signature: "(component: string): boolean", Run: w.hasComponent,
				Doc: "Whether it has a component."},
			{Name: "IsAlive", Signature: "(): boolean", Run: w.isAlive,
				Doc: "Whether it still exists."},
			{Name: "Add", Signature: "(component: string, fields?: table): table", Run: w.add,
				Doc: "Adds a component if it is missing, sets the given fields, and returns its value."},
			{Name: "Remove", Signature: "(component: string)", Run: w.remove,
				Doc: "Takes a component away, if it is there."},
			{Name: "Despawn", Signature: "()", Run: w.despawn,
				Doc: "Ends the entity and its children."},
		}, more...),
	}
}

func self(L *lua.LState) ecs.Entity { return EntityOf(L.Get(1)) }

func entityID(L *lua.LState) int { return api.Result(L, lua.LNumber(self(L))) }

func describeEntity(L *lua.LState) int {
	return api.Result(L, lua.LString(fmt.Sprint("entity ", self(L))))
}

func (w *World) assetName(L *lua.LState) int {
	w.checkOpen()
	if name := w.hooks.Asset(self(L)).Name(); name != "" && w.Exists(self(L)) {
		return api.Result(L, lua.LString(name))
	}
	return api.Result(L, lua.LNil)
}

func (w *World) storeName(L *lua.LState) int {
	w.checkOpen()
	if table, _ := w.world.Locate(self(L)); table != nil && w.sees(self(L)) {
		return api.Result(L, lua.LString(table.Store().Name()))
	}
	return api.Result(L, lua.LNil)
}

func (w *World) hasComponent(L *lua.LState) int {
	return api.Result(L, lua.LBool(w.has(self(L), w.Component(L, L.ToString(2)))))
}

func (w *World) isAlive(L *lua.LState) int { return api.Result(L, lua.LBool(w.Exists(self(L)))) }

// Get and Set implement vm.Object.
func (h *handle) Get(L *lua.LState, name string) lua.LValue {
	method, isMember := h.w.entityMethods[name]
	switch {
	case method != nil:
		return method
	case isMember:
		return L.GetField(&h.userdata, name)
	}
	return h.w.getComponent(L, h.id, name)
}

func (h *handle) Set(L *lua.LState, name string, lv lua.LValue) { L.SetField(&h.userdata, name, lv) }

func (w *World) getComponent(L *lua.LState, e ecs.Entity, name string) lua.LValue {
	c, err := w.world.Component(name)
	if err != nil {
		api.ChargeHint(L, name, 2*len(w.world.Components()))
		known := slices.Sorted(maps.Keys(w.entityMethods))
		for _, c := range w.world.Components() {
			known = append(known, c.Name())
		}
		api.Raisef(L, "an entity has no member or component %.64q%s", name, suggest.Hint(name, known))
	}
	if !w.has(e, c) && !w.addToStandIn(L, e, c) {
		w.checkOpen()
		return lua.LNil
	}
	return w.value(e, c)
}

// addToStandIn reports whether e is a stand-in, and if so gives it a component, which its asset may have.
func (w *World) addToStandIn(L *lua.LState, e ecs.Entity, c *ecs.Component) bool {
	if w.hooks.StandIns == nil {
		return false
	}
	standIns := w.hooks.StandIns()
	vm.Charge(L, len(standIns)/bulkPerInstruction)
	if !slices.Contains(standIns, e) {
		return false
	}
	vm.Charge(L, editCost)
	return w.journal.Add(e, c.EmptyPatch()) == nil
}

func refuseAssignment(L *lua.LState) int {
	return api.Raisef(L, "cannot assign to entity.%.64s; set a component's fields, or use entity:Add and entity:Remove", api.Key(L.Get(2)))
}

func (w *World) add(L *lua.LState) int {
	w.mustWrite(L)
	vm.Charge(L, editCost)
	e, c := self(L), w.Component(L, L.ToString(2))
	var patch ecs.Patch
	w.readPatch(L, &patch, c, L.Get(3))
	w.detachAssigned(L, place{e, c}, patch, L.Get(3))
	if err := w.journal.Add(e, patch); err != nil {
		api.Raisef(L, "cannot add %s to entity %d: %w", c.Name(), e, err)
	}
	return api.Result(L, w.value(e, c))
}

func (w *World) remove(L *lua.LState) int {
	w.mustWrite(L)
	vm.Charge(L, editCost)
	e, c := self(L), w.Component(L, L.ToString(2))
	w.detachFrom(L, e, c)
	w.journal.Remove(e, c)
	return 0
}

func (w *World) despawn(L *lua.LState) int {
	w.mustWrite(L)
	vm.Charge(L, editCost)
	w.despawnFamily(L, self(L))
	return 0
}

// despawnFamily despawns an entity and its descendants. It detaches all their list views first, because
// detaching may exceed the script's budget, and that error must not leave the family half despawned.
func (w *World) despawnFamily(L *lua.LState, e ecs.Entity) {
	family := w.hooks.Family(e)
	for _, member := range family {
		w.detachFrom(L, member, nil)
	}
	for _, member := range family {
		w.journal.Despawn(member)
	}
}
