package ecsbind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These limits keep a reused table small, because it does not count as the script's memory between calls.
const (
	maxReusedKeys = 8
	maxReusedText = 64
)

// Argument converts Go data for the calls of one Lua function, such as the handler of an event. Making a table is
// the larger part of such a call. A function that only reads the fields of its argument cannot tell one table from
// another, so it gets the table of its last call again if the keys are the same.
type Argument struct {
	w        *World
	mayReuse bool
	table    *lua.LTable // nil if there is none to reuse
	keys     []lua.LValue
}

// Argument returns the converter for the first argument of fn. The caller must discard what fn returns.
func (w *World) Argument(fn *lua.LFunction) *Argument {
	return &Argument{w: w, mayReuse: vm.OnlyIndexes(fn, 1) && !writesFirstParameter(fn.Proto)}
}

func writesFirstParameter(proto *lua.FunctionProto) bool {
	for pc := range proto.Code {
		if in, _ := vm.Fetch(proto, pc); in.Op == lua.OP_SETTABLEKS && in.A == 0 {
			return true
		}
	}
	return false
}

// ToLua is World.ToLua for a value that is used only until the next call.
func (a *Argument) ToLua(L *lua.LState, data any) lua.LValue {
	fields, isNamed := data.(map[string]any)
	if !a.mayReuse || !isNamed || len(fields) > maxReusedKeys {
		return a.w.ToLua(L, data)
	}
	if a.refill(L, fields) {
		return a.table
	}
	table := a.w.ToLua(L, data).(*lua.LTable)
	a.table, a.keys = nil, a.keys[:0]
	for key := range vm.Pairs(table) {
		if name := key.String(); !isSmall(name) || !isSmall(fields[name]) {
			return table
		}
		a.keys = append(a.keys, key)
	}
	a.table = table
	return table
}

// refill stores the fields in the last call's table, and reports whether that now has exactly these fields.
func (a *Argument) refill(L *lua.LState, fields map[string]any) bool {
	if a.table == nil || len(a.keys) != len(fields) {
		return false
	}
	for _, key := range a.keys {
		item := fields[key.String()]
		if item == nil || !isSmall(item) {
			return false
		}
		a.w.store(L, a.table, key, item)
	}
	return true
}

func isSmall(item any) bool {
	switch item := item.(type) {
	case string:
		return len(item) <= maxReusedText
	case []any, map[string]any, map[any]any:
		return false
	}
	return true
}
