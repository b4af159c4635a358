package ecsbind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// extendLibraries covers what metamethods cannot say. Lists keep the places of
// entities that are gone, which would end ipairs and be lost in a shift, and an
// insertion that is refused must not have moved anything.
func (w *World) extendLibraries(L *lua.LState) {
	globals, table := L.G.Global, L.GetGlobal("table").(*lua.LTable)
	L.SetField(w.valueMeta, "__pairs", L.NewFunction(looping(L, w.nextField, lua.LNil, holds[value])))
	L.SetField(w.listMeta, "__pairs", L.NewFunction(looping(L, w.nextItem, lua.LNil, holds[list])))
	divert[value](globals, "next", w.nextField)
	divert[list](globals, "next", w.nextItem)
	divert[list](globals, "ipairs", looping(L, w.nextIndex, lua.LNumber(0), holds[list]))
	divert[list](table, "insert", w.insert)
	divert[list](table, "remove", w.removeItem)
	divert[list](table, "sort", w.sorting(function(table, "sort").GFunction))
}

func function(library *lua.LTable, name string) *lua.LFunction {
	return library.RawGetString(name).(*lua.LFunction)
}

func holds[T any](lv lua.LValue) bool { return held[T](lv) != nil }

// divert sends the calls whose first argument is a T elsewhere. It changes the
// function in place, which keeps its upvalues and covers its other names.
func divert[T any](library *lua.LTable, name string, to lua.LGFunction) {
	fn := function(library, name)
	usual := fn.GFunction
	fn.GFunction = func(L *lua.LState) int {
		if holds[T](L.Get(1)) {
			return to(L)
		}
		return usual(L)
	}
}

// looping returns a function like pairs. A script can call the step with anything.
func looping(L *lua.LState, step lua.LGFunction, start lua.LValue, fits func(lua.LValue) bool) lua.LGFunction {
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

// sorting sorts a copy, because the comparison may edit the world. Entities that are gone go last.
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
