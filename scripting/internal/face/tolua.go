package face

import (
	"cmp"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/vm"
)

// Lua copies plain data into Lua. Keys go in sorted, so that pairs gives the same
// order on every run. An entity stays itself even if it is gone.
func (w *World) Lua(L *lua.LState, data any) lua.LValue {
	vm.Charge(L, copyCost)
	switch data := data.(type) {
	case ecs.Entity:
		return w.Entity(data)
	case []any:
		table := L.CreateTable(len(data), 0)
		for i, item := range data {
			table.RawSetInt(i+1, w.Lua(L, item))
		}
		return table
	case map[string]any:
		table := L.CreateTable(0, len(data))
		for _, key := range slices.Sorted(maps.Keys(data)) {
			table.RawSetString(key, w.Lua(L, data[key]))
		}
		return table
	case map[any]any:
		return w.mixedTable(L, data)
	}
	return w.item(data)
}

func (w *World) mixedTable(L *lua.LState, data map[any]any) *lua.LTable {
	table := L.CreateTable(0, len(data))
	for _, key := range slices.SortedFunc(maps.Keys(data), w.compareKeys) {
		if n, isNumber := key.(float64); isNumber && n > 0 && n < float64(lua.MaxArrayIndex) {
			// gopher-lua fills its array up to the key, so the sender of one key could claim a gigabyte.
			vm.Charge(L, max(int(n)-table.Len(), 0)*editCost)
		}
		table.RawSet(w.item(key), w.Lua(L, data[key]))
	}
	return table
}

func (w *World) compareKeys(x, y any) int {
	a, b := w.item(x), w.item(y)
	if a.Type() == lua.LTNumber && b.Type() == lua.LTNumber {
		return cmp.Compare(a.(lua.LNumber), b.(lua.LNumber))
	}
	return cmp.Or(cmp.Compare(a.Type(), b.Type()), cmp.Compare(a.String(), b.String()))
}

// Copy returns a record as a plain table, or nil if it is not valid. The record
// is a component of the entity e, or a command's parameters.
func (w *World) Copy(L *lua.LState, e ecs.Entity, record ecs.Record) lua.LValue {
	if !record.Valid() {
		return lua.LNil
	}
	fields := record.Schema().Fields()
	vm.Charge(L, len(fields)*copyCost)
	table := L.CreateTable(0, len(fields))
	for _, f := range fields {
		switch {
		case !w.reads(e, f):
		case f.List:
			table.RawSetString(f.Name, w.copyList(L, record.List(f)))
		default:
			table.RawSetString(f.Name, w.item(record.Get(f)))
		}
	}
	return table
}

func (w *World) copyList(L *lua.LState, items ecs.List) *lua.LTable {
	vm.Charge(L, items.Len())
	table := L.CreateTable(items.Len(), 0)
	for i := range items.Len() {
		table.RawSetInt(i+1, w.item(items.Get(i)))
	}
	return table
}
