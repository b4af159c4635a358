package ecsbind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These are the costs, in Lua instructions, that a script's budget is charged for work done in Go.
const (
	spawnCost          = 60
	editCost           = 20 // to add, remove or despawn
	copyCost           = 4  // for each value that crosses between Lua and Go
	bulkPerInstruction = 16 // moving this many ids or list items in bulk costs one instruction
)

// Hooks say what scripts may do. With the zero value they see everything and change nothing.
type Hooks struct {
	// Family returns an entity and the descendants that are despawned with it, in a slice that is
	// valid until the next call. If Family is nil, the world is read-only.
	Family func(ecs.Entity) []ecs.Entity
	// Sees reports whether scripts can see a living entity.
	Sees func(ecs.Entity) bool
	// Reads reports whether scripts may read a field. Other fields read as nil.
	Reads func(ecs.Entity, *ecs.Component, *ecs.Field) bool
	// Asset returns the asset that scripts are told an entity was spawned from, or nil.
	Asset func(ecs.Entity) *ecs.Template
	// List returns the entities that scripts see, in order of id. It may leave out those that lack the component
	// passed as with. Setting List marks the binding as that of a player's module, and List must be set if Sees
	// is set. The binding neither changes nor keeps the slice.
	List func(with *ecs.Component) []ecs.Entity
	// Step is required with List. It returns a number from 1 up, which changes whenever the world, or
	// what scripts see of the world, may have changed.
	Step func() uint64

	// ReadsHidden is told when a script reads a field that no client gets.
	ReadsHidden func(*lua.LState, *ecs.Component, *ecs.Field)
	// Subjects, on a client that predicts, returns the only entities that an Each may visit. They then share
	// one budget.
	Subjects func() []ecs.Entity
	// IsUnsent, in a game with predicted rules, reports whether only the server can spawn an asset. Spawn passes
	// such a spawn to SpawnedUnsent.
	IsUnsent      func(asset string) bool
	SpawnedUnsent func(ecs.Entity)
	// StandIns, on a client that predicts, returns the entities that have been passed to SpawnedUnsent. Each is made
	// from the overrides alone, and gains any other component when a script asks for its value.
	StandIns func() []ecs.Entity
}

// World binds one ECS world to one Lua state.
type World struct {
	world   *ecs.World
	journal *ecs.Journal // every edit goes through the journal
	hooks   Hooks
	refuse  func() // set while the world is shut

	entityMeta, storeMeta, valueMeta, listMeta *lua.LTable
	entityMethods                              api.Methods

	handles  handles
	stores   map[string]*lua.LUserData
	queries  map[string]*ecs.Query
	queryKey []byte
	spare    []value // allocated together, and not yet handed out
	spawns   []spawnRecord

	sparePatches []ecs.Patch // the memory of the last spawn's overrides

	recent [recentFinds]found // the latest query results, in a player's binding
	finds  int
}

// New returns a binding of a world. Bind its classes, and then call Open.
func New(world *ecs.World, hooks Hooks) *World {
	if hooks.Asset == nil {
		hooks.Asset = world.AssetOf
	}
	return &World{world: world, journal: world.Journal(), hooks: hooks, stores: map[string]*lua.LUserData{}, queries: map[string]*ecs.Query{}}
}

// Open takes the metatables of EntityClass and StoreClass, and extends the state's standard
// library to handle component values and lists.
func (w *World) Open(L *lua.LState, entityMeta, storeMeta *lua.LTable) {
	w.entityMeta, w.storeMeta, w.entityMethods = entityMeta, storeMeta, api.MethodsOf(entityMeta)
	L.SetFuncs(entityMeta, map[string]lua.LGFunction{"__tostring": describeEntity})
	L.SetFuncs(storeMeta, map[string]lua.LGFunction{"__eq": sameStore})
	w.valueMeta = L.SetFuncs(api.Metatable(L, "component"), map[string]lua.LGFunction{
		"__index": getField, "__newindex": setField, "__eq": sameValue, "__tostring": describeValue,
	})
	w.listMeta = L.SetFuncs(api.Metatable(L, "list"), map[string]lua.LGFunction{
		"__index": w.getItem, "__newindex": w.setItem, "__len": w.length, "__eq": sameList, "__tostring": describeList,
	})
	w.extendLibraries(L)
}

// Shut keeps scripts from the world until reopen is called. refuse, which raises an error, is called when they look
// at an entity. They can still pass entities around.
func (w *World) Shut(refuse func()) (reopen func()) {
	hooks := w.hooks
	w.refuse, w.hooks.Family, w.hooks.Sees = refuse, nil, func(ecs.Entity) bool { refuse(); return false }
	return func() { w.refuse, w.hooks = nil, hooks }
}

// checkOpen raises an error while the world is shut. It covers the entities that are not alive, about which the
// hook Sees is not asked.
func (w *World) checkOpen() {
	if w.refuse != nil {
		w.refuse()
	}
}

func (w *World) sees(e ecs.Entity) bool { return w.hooks.Sees == nil || w.hooks.Sees(e) }

// Exists reports whether an entity is alive and visible to scripts.
func (w *World) Exists(e ecs.Entity) bool { return w.world.Alive(e) && w.sees(e) }

func (w *World) has(e ecs.Entity, c *ecs.Component) bool { return w.world.Has(e, c) && w.sees(e) }

func (w *World) reads(p place, f *ecs.Field) bool {
	return w.hooks.Reads == nil || w.hooks.Reads(p.entity, p.component, f)
}

func (w *World) mustWrite(L *lua.LState) {
	if w.hooks.Family == nil || w.journal.Full() {
		w.refuseWrite(L)
	}
}

func (w *World) refuseWrite(L *lua.LState) {
	w.CheckJournal(L)
	api.Raisef(L, "the world is read-only here; send a command to change it")
}

// Component finds a component by a name that a script has given.
func (w *World) Component(L *lua.LState, name string) *ecs.Component {
	c, err := w.world.Component(name)
	if err != nil {
		api.ChargeHint(L, name, len(w.world.Components()))
		vm.Raise(L, err)
	}
	return c
}

func held[T any](lv lua.LValue) *T { return api.Held[T](lv) }
