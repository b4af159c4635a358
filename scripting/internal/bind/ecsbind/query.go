package ecsbind

import (
	"encoding/binary"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxCachedQueries bounds the cache against a script that keeps inventing new queries.
const maxCachedQueries = 4096

const (
	tablesPerInstruction = 4 // a script is charged one instruction for examining this many ECS tables
	idBytes              = 8
)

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
		kept := string(key)
		w.queries[kept] = q
		w.journal.OnUndo(func() { delete(w.queries, kept) }) // The undo may remove the store.
	}
	return q
}

// namedComponents returns the components that a method's arguments name.
func (w *World) namedComponents(L *lua.LState) []*ecs.Component {
	components := make([]*ecs.Component, L.GetTop()-1)
	for i := range components {
		components[i] = w.Component(L, L.ToString(i+2))
	}
	return components
}

// argumentQuery returns the query of a method whose arguments are names of components.
func (w *World) argumentQuery(L *lua.LState) (*ecs.Query, []*ecs.Component) {
	components := w.namedComponents(L)
	q := w.cachedQuery(w.StoreOf(L.Get(1)), components)
	vm.Charge(L, q.NumTables()/tablesPerInstruction)
	return q, components
}

func (w *World) first(L *lua.LState) int {
	if w.hooks.List != nil {
		return api.Result(L, w.Entity(w.selected(L).first(L)))
	}
	q, _ := w.argumentQuery(L)
	return api.Result(L, w.Entity(q.First()))
}

func (w *World) count(L *lua.LState) int {
	if w.hooks.List != nil {
		return api.Result(L, lua.LNumber(len(w.selected(L).find(L).ids)))
	}
	q, _ := w.argumentQuery(L)
	return api.Result(L, lua.LNumber(q.Count()))
}

func (w *World) query(L *lua.LState) int {
	if w.hooks.List != nil {
		s := w.selected(L)
		k, weight := s.find(L).share(L)
		return w.loop(L, k, weight, s.contains, s.with)
	}
	q, components := w.argumentQuery(L)
	k := &walk{rest: q.Cursor()}
	k.refill(L)
	return w.loop(L, k, &lua.LUserData{Value: k, Metatable: lua.LNil}, q.Contains, components)
}

// QuerySources implements the Lua method Query for the entities that refer to a target.
func (w *World) QuerySources(L *lua.LState, index *ecs.Index, target ecs.Entity) int {
	q, components := w.argumentQuery(L)
	ids, work := index.Select(q, target)
	vm.Charge(L, work)
	vm.Allocate(L, min(work, len(ids))*idBytes)
	k := &walk{ids: ids}
	matches := func(e ecs.Entity) bool { return q.Contains(e) && index.Refers(e, target) }
	return w.loop(L, k, &lua.LUserData{Value: k, Metatable: lua.LNil}, matches, components)
}

// A walk holds the entities that a loop has yet to visit.
type walk struct {
	ids  []ecs.Entity
	rest ecs.Cursor // what comes after ids
}

// refill takes the cursor's next batch of ids, and reports whether there was one.
func (k *walk) refill(L *lua.LState) bool {
	var work int
	k.ids, work = k.rest.Next()
	vm.Charge(L, work/bulkPerInstruction)
	vm.Allocate(L, len(k.ids)*idBytes)
	return len(k.ids) > 0
}

// Holds implements vm.Holder. It counts the cursor too, which may come to hold a copy of every id.
func (k *walk) Holds() (int, []lua.LValue) { return (cap(k.ids) + k.rest.Len()) * idBytes, nil }

// loop pushes an iterator over the entities of a walk that still match when their turn comes. The iterator keeps
// the value weight alive, which makes the walk count as the script's memory.
func (w *World) loop(L *lua.LState, k *walk, weight lua.LValue, matches func(ecs.Entity) bool, components []*ecs.Component) int {
	return api.Result(L, L.NewClosure(func(L *lua.LState) int {
		for len(k.ids) > 0 || k.refill(L) {
			if w.hooks.List != nil {
				vm.Charge(L, copyCost+len(components))
			}
			e := k.ids[0]
			if k.ids = k.ids[1:]; matches(e) && w.sees(e) {
				L.Push(w.Entity(e))
				for _, c := range components {
					L.Push(w.value(e, c))
				}
				return 1 + len(components)
			}
		}
		return api.Result(L, lua.LNil)
	}, weight))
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
