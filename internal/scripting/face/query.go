package face

import (
	"encoding/binary"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scripting/api"
	"github.com/tickwire/tickwire/internal/scripting/vm"
)

// maxCachedQueries bounds a script that makes up its queries as it goes.
const maxCachedQueries = 4096

func (w *World) cachedQuery(store *ecs.Store, components []*ecs.Component) *ecs.Query {
	key := binary.AppendUvarint(w.queryKey[:0], uint64(len(components)))
	for _, c := range components {
		key = binary.AppendUvarint(key, uint64(c.ID()))
	}
	if store != nil {
		key = append(key, store.Name()...)
	}
	w.queryKey = key
	q := w.queries[string(key)]
	if q == nil {
		if len(w.queries) == maxCachedQueries {
			clear(w.queries)
		}
		q = w.world.Query(ecs.Filter{With: components, Store: store})
		w.queries[string(key)] = q
	}
	return q
}

// named returns the components that a method's arguments name.
func (w *World) named(L *lua.LState) []*ecs.Component {
	components := make([]*ecs.Component, L.GetTop()-1)
	for i := range components {
		components[i] = w.Component(L, L.ToString(i+2))
	}
	return components
}

// asked returns the query of a method whose arguments are names of components.
func (w *World) asked(L *lua.LState) (*ecs.Query, []*ecs.Component) {
	components := w.named(L)
	return w.cachedQuery(w.StoreOf(L.Get(1)), components), components
}

// matches returns a copy of a query's ids.
func (w *World) matches(L *lua.LState, q *ecs.Query) []ecs.Entity {
	ids := q.AppendEntities(nil)
	vm.Charge(L, len(ids)/bulkPerOne)
	return ids
}

func (w *World) first(L *lua.LState) int {
	if w.hooks.List != nil {
		return api.Result(L, w.Entity(w.selected(L).first(L)))
	}
	q, _ := w.asked(L)
	return api.Result(L, w.Entity(q.First()))
}

func (w *World) count(L *lua.LState) int {
	if w.hooks.List != nil {
		return api.Result(L, lua.LNumber(w.selected(L).count(L)))
	}
	q, _ := w.asked(L)
	return api.Result(L, lua.LNumber(q.Count()))
}

func (w *World) query(L *lua.LState) int {
	if w.hooks.List != nil {
		s := w.selected(L)
		return w.loop(L, s.ids(L), s.contains, s.with)
	}
	q, components := w.asked(L)
	return w.loop(L, w.matches(L, q), q.Contains, components)
}

// QueryAmong is the method Query over given entities. It keeps the slice.
func (w *World) QueryAmong(L *lua.LState, ids []ecs.Entity) int {
	q, components := w.asked(L)
	vm.Charge(L, len(ids))
	return w.loop(L, ids, q.Contains, components)
}

// loop returns an iterator over those of the ids that match when their turn comes.
func (w *World) loop(L *lua.LState, ids []ecs.Entity, matches func(ecs.Entity) bool, components []*ecs.Component) int {
	const idBytes = 8
	return api.Result(L, L.NewClosure(func(L *lua.LState) int {
		for len(ids) > 0 {
			if w.hooks.List != nil {
				vm.Charge(L, copyCost+len(components))
			}
			e := ids[0]
			if ids = ids[1:]; matches(e) && w.sees(e) {
				L.Push(w.Entity(e))
				for _, c := range components {
					L.Push(w.value(e, c))
				}
				return 1 + len(components)
			}
		}
		return api.Result(L, lua.LNil)
	}, vm.Weight(L, cap(ids)*idBytes)))
}

// Sequence returns entities as a Lua table that also has Length.
func (w *World) Sequence(L *lua.LState, ids []ecs.Entity) *lua.LTable {
	vm.Charge(L, len(ids)*copyCost)
	table := L.CreateTable(len(ids), 0)
	for i, e := range ids {
		table.RawSetInt(i+1, w.Entity(e))
	}
	table.Metatable = api.ListMetatable(L)
	return table
}

// FilterMembers are the options that narrow the entities of a rule or a handler.
var FilterMembers = []api.Member{
	{Name: "with", Signature: "string|string[]", Doc: "Components that they must have."},
	{Name: "without", Signature: "string|string[]", Doc: "Components that they must lack."},
	{Name: "store", Signature: "string", Doc: "The store that they must be in."},
}
