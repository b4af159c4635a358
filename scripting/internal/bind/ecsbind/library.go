package ecsbind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// extendLibraries makes Lua's standard functions work on component values and list fields, where metamethods are
// not enough. A list has a nil in place of each despawned entity, which would end the standard ipairs early, and
// would be lost when the standard table functions shift items. Also, an insertion that is refused must not have
// moved any item.
func (w *World) extendLibraries(L *lua.LState) {
	globals, table := L.G.Global, L.GetGlobal("table").(*lua.LTable)
	L.SetField(w.valueMeta, "__pairs", L.NewFunction(iterator(L, w.nextField, lua.LNil, holds[value])))
	L.SetField(w.listMeta, "__pairs", L.NewFunction(iterator(L, w.nextItem, lua.LNil, holds[list])))
	override(w.valueMeta, globals, "next", w.nextField)
	override(w.listMeta, globals, "next", w.nextItem)
	override(w.listMeta, globals, "ipairs", iterator(L, w.nextIndex, lua.LNumber(0), holds[list]))
	override(w.listMeta, table, "insert", w.insert)
	override(w.listMeta, table, "remove", w.removeItem)
	override(w.listMeta, table, "sort", w.sorting(function(table, "sort").GFunction))
}

func function(library *lua.LTable, name string) *lua.LFunction {
	return library.RawGetString(name).(*lua.LFunction)
}

func holds[T any](lv lua.LValue) bool { return held[T](lv) != nil }

// override redirects the calls of a library function whose first argument has a metatable, which tells it from the
// objects of any other world in the same Lua state. It changes the function in place, so the function keeps its
// upvalues, and other references to it are redirected too.
func override(meta, library *lua.LTable, name string, to lua.LGFunction) {
	fn := function(library, name)
	usual := fn.GFunction
	fn.GFunction = func(L *lua.LState) int {
		if hasMetatable(L.Get(1), meta) {
			return to(L)
		}
		return usual(L)
	}
}

// Owns reports whether a Lua value is an entity, a component or a list of this binding. Only a test's Lua state has
// several bindings.
func (w *World) Owns(lv lua.LValue) bool {
	return hasMetatable(lv, w.entityMeta) || hasMetatable(lv, w.valueMeta) || hasMetatable(lv, w.listMeta)
}

func hasMetatable(lv lua.LValue, meta *lua.LTable) bool {
	object, isObject := lv.(*lua.LUserData)
	return isObject && object.Metatable == meta
}

// iterator returns a function like pairs. It checks the argument of each step, since a script can
// call the step function with any value.
func iterator(L *lua.LState, step lua.LGFunction, start lua.LValue, fits func(lua.LValue) bool) lua.LGFunction {
	checked := L.NewFunction(func(L *lua.LState) int {
		if !fits(L.Get(1)) {
			api.Raisef(L, "this iterator cannot walk a %s", api.TypeName(L.Get(1)))
		}
		return step(L)
	})
	return func(L *lua.LState) int {
		L.Push(checked)
		return 1 + pair(L, L.Get(1), start)
	}
}

// sorting returns table.sort for lists. It sorts a copy, because the comparison may edit the
// world. Entities that are gone come last.
func (w *World) sorting(usual lua.LGFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		l, items := w.edit(L)
		sorted, present := make([]any, items.Len()), L.CreateTable(items.Len(), 0)
		for _, item := range vm.Pairs(w.copyList(L, items.List)) {
			present.Append(item)
		}
		L.Replace(1, present)
		usual(L)
		for i := range present.Len() {
			sorted[i] = w.storable(L, l.place, l.field, present.RawGetInt(i+1))
		}
		api.Check(L, w.editable(L, l).SetAll(sorted))
		l.written(l.field)
		return 0
	}
}
