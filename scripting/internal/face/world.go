package face

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/api"
)

// What work in Go is charged, in instructions.
const (
	spawnCost  = 60
	editCost   = 20 // to add, remove or despawn
	copyCost   = 4  // for each value that crosses between Lua and Go
	bulkPerOne = 16 // this many ids or items, moved together, cost one
)

// Hooks say what scripts may do. With the zero value they see everything and change nothing.
type Hooks struct {
	// Despawn ends an entity. Without it the world is read-only.
	Despawn func(ecs.Entity)
	// Sees reports whether a living entity exists for scripts.
	Sees func(ecs.Entity) bool
	// Reads reports whether a field has a value for scripts. Others read as nil.
	Reads func(ecs.Entity, *ecs.Field) bool
}

// World shows one world to one Lua state.
type World struct {
	world *ecs.World
	hooks Hooks

	entityMeta, storeMeta, valueMeta, listMeta *lua.LTable

	handles  handles
	stores   map[string]*lua.LUserData
	queries  map[string]*ecs.Query
	queryKey []byte
	spare    []value // allocated together, and not yet handed out
}

// New returns the face of a world. Bind its classes, then call Open.
func New(world *ecs.World, hooks Hooks) *World {
	return &World{world: world, hooks: hooks, stores: map[string]*lua.LUserData{}, queries: map[string]*ecs.Query{}}
}

// Open takes the metatables of EntityClass and StoreClass, and teaches the
// state's libraries about component values and lists.
func (w *World) Open(L *lua.LState, entityMeta, storeMeta *lua.LTable) {
	w.entityMeta, w.storeMeta = entityMeta, storeMeta
	L.SetFuncs(entityMeta, map[string]lua.LGFunction{"__tostring": describeEntity})
	w.valueMeta = L.SetFuncs(api.Metatable(L, "component"), map[string]lua.LGFunction{
		"__index": getField, "__newindex": setField, "__eq": sameValue, "__tostring": describeValue,
	})
	w.listMeta = L.SetFuncs(api.Metatable(L, "list"), map[string]lua.LGFunction{
		"__index": w.getItem, "__newindex": w.setItem, "__len": w.length, "__eq": sameList, "__tostring": describeList,
	})
	w.extendLibraries(L)
}

func (w *World) sees(e ecs.Entity) bool { return w.hooks.Sees == nil || w.hooks.Sees(e) }

func (w *World) exists(e ecs.Entity) bool { return w.world.Alive(e) && w.sees(e) }

func (w *World) has(e ecs.Entity, c *ecs.Component) bool { return w.world.Has(e, c) && w.sees(e) }

func (w *World) reads(e ecs.Entity, f *ecs.Field) bool {
	return w.hooks.Reads == nil || w.hooks.Reads(e, f)
}

func (w *World) mustWrite(L *lua.LState) {
	if w.hooks.Despawn == nil {
		api.Raisef(L, "the world is read-only here; send a command to change it")
	}
}

func (w *World) component(L *lua.LState, name string) *ecs.Component {
	c, err := w.world.Component(name)
	api.Check(L, err)
	return c
}

// held returns the T that a Lua value holds, or nil.
func held[T any](lv lua.LValue) *T {
	if object, ok := lv.(*lua.LUserData); ok {
		inside, _ := object.Value.(*T)
		return inside
	}
	return nil
}
