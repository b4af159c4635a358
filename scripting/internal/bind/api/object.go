package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Metatable returns a metatable that scripts can neither read nor replace. TypeName returns the given name for
// objects that have this metatable.
func Metatable(L *lua.LState, name string) *lua.LTable {
	meta := L.CreateTable(0, 8)
	meta.RawSetString("__metatable", lua.LString(name))
	return meta
}

// NewObject returns an object of the class that has this metatable. If the value
// keeps more than a few fields alive, it should be a [vm.Holder].
func NewObject(meta *lua.LTable, value any) *lua.LUserData {
	return &lua.LUserData{Value: value, Metatable: meta}
}

// Held returns the *T inside a Lua object, or nil for any other value.
func Held[T any](lv lua.LValue) *T {
	if object, ok := lv.(*lua.LUserData); ok {
		inside, _ := object.Value.(*T)
		return inside
	}
	return nil
}

// Self is like Held, for the object whose method or property is being called.
func Self[T any](L *lua.LState) *T { return Held[T](L.Get(1)) }

const (
	listKey       = "api.list"
	listBytes     = 96
	listItemBytes = 24
)

// List returns a new Lua sequence that also has the property Length. Charging for the list may suspend the
// script, so the world may have changed by the time List returns.
func List(L *lua.LState, items []lua.LValue) *lua.LTable {
	list := L.CreateTable(len(items), 0)
	for i, item := range items {
		list.RawSetInt(i+1, item)
	}
	list.Metatable = ListMetatable(L)
	vm.Allocate(L, listBytes+len(items)*listItemBytes)
	return list
}

// ListMetatable returns the metatable that gives a Lua sequence the property Length.
func ListMetatable(L *lua.LState) lua.LValue {
	meta := L.G.Registry.RawGetString(listKey)
	if meta == lua.LNil {
		meta = L.SetFuncs(L.CreateTable(0, 1), map[string]lua.LGFunction{"__index": listLength})
		L.G.Registry.RawSetString(listKey, meta)
	}
	return meta
}

func listLength(L *lua.LState) int {
	if L.Get(2) != lua.LString("Length") {
		return Result(L, lua.LNil)
	}
	return Result(L, lua.LNumber(vm.RawLength(L, L.CheckTable(1))))
}
