package ecsbind

import (
	"cmp"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ToLua copies Go data into Lua. Keys are inserted in sorted order, so that pairs gives the same
// order on every run. An entity is copied even if it is gone.
func (w *World) ToLua(L *lua.LState, data any) lua.LValue {
	w.push(L, data)
	value := L.Get(-1)
	L.Pop(1)
	return value
}

// push converts Go data and pushes the result. It builds tables on the Lua stack, where they count as the
// script's memory.
func (w *World) push(L *lua.LState, data any) {
	vm.Charge(L, copyCost)
	switch data := data.(type) {
	case ecs.Entity:
		L.Push(w.Entity(data))
	case string:
		vm.Allocate(L, len(data))
		L.Push(lua.LString(data))
	case float64:
		L.Push(vm.Number(L, data))
	case []any:
		table := pushTable(L, 0)
		for i, item := range data {
			w.store(L, table, vm.Number(L, float64(i+1)), item)
		}
	case map[string]any:
		w.pushNamed(L, data)
	case map[any]any:
		w.pushMixed(L, data)
	default:
		L.Push(w.item(data))
	}
}

func pushTable(L *lua.LState, keys int) *lua.LTable {
	table := vm.NewTable(L, 0, keys)
	L.Push(table)
	return table
}

func (w *World) store(L *lua.LState, table *lua.LTable, key lua.LValue, item any) {
	w.push(L, item)
	vm.RawSet(L, table, key, L.Get(-1))
	L.Pop(1)
}

func (w *World) pushNamed(L *lua.LState, data map[string]any) {
	names := make([]string, 0, 8) // This much stays on the stack.
	for name := range data {
		names = append(names, name)
	}
	slices.Sort(names)
	table := pushTable(L, len(names))
	for _, name := range names {
		w.store(L, table, lua.LString(name), data[name])
	}
}

func (w *World) pushMixed(L *lua.LState, data map[any]any) {
	table := pushTable(L, 0)
	for _, key := range slices.SortedFunc(maps.Keys(data), w.compareKeys) {
		w.store(L, table, w.item(key), data[key])
	}
}

func (w *World) compareKeys(x, y any) int {
	a, b := w.item(x), w.item(y)
	if a.Type() == lua.LTNumber && b.Type() == lua.LTNumber {
		return cmp.Compare(a.(lua.LNumber), b.(lua.LNumber))
	}
	return cmp.Or(cmp.Compare(a.Type(), b.Type()), cmp.Compare(a.String(), b.String()))
}

// Copy returns a record as a Lua table, or nil if the record is not valid. Use it only on a world that hides no
// fields from scripts.
func (w *World) Copy(L *lua.LState, record ecs.Record) lua.LValue {
	if !record.Valid() {
		return lua.LNil
	}
	fields := record.Schema().Fields()
	vm.Charge(L, len(fields)*copyCost)
	table := vm.NewTable(L, 0, len(fields))
	for _, f := range fields {
		vm.RawSet(L, table, lua.LString(f.Name), w.copyField(L, record, f))
	}
	return table
}

// CopyFields is like Copy for some of the fields. It is slower, but takes less of a module's small budget. Charging
// for the copy may suspend a script that runs as a vm.Task, so for such a script the record must be a copy, not a
// live row of the world.
func (w *World) CopyFields(L *lua.LState, record ecs.Record, wanted func(*ecs.Field) bool) lua.LValue {
	if !record.Valid() {
		return lua.LNil
	}
	fields := record.Schema().Fields()
	vm.Charge(L, len(fields)*copyCost)
	table := L.CreateTable(0, len(fields))
	for _, f := range fields {
		if wanted(f) {
			table.RawSetString(f.Name, w.copyField(L, record, f))
		}
	}
	return table
}

func (w *World) copyField(L *lua.LState, record ecs.Record, f *ecs.Field) lua.LValue {
	if f.List {
		return w.copyList(L, record.List(f))
	}
	return w.scalar(L, record, f)
}

func (w *World) copyList(L *lua.LState, items ecs.List) *lua.LTable {
	table := L.CreateTable(items.Len(), 0)
	for i := range items.Len() {
		table.RawSetInt(i+1, w.item(items.Get(i)))
	}
	vm.Charge(L, items.Len())
	return table
}
