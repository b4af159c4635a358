package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// TypeName is like Lua's type function, except that it returns the class name of an object.
func TypeName(value lua.LValue) string {
	if object, ok := value.(*lua.LUserData); ok {
		if meta, ok := object.Metatable.(*lua.LTable); ok {
			if name, ok := meta.RawGetString("__metatable").(lua.LString); ok {
				return string(name)
			}
		}
	}
	return value.Type().String()
}

// ChargeHint charges the script's instruction budget for a "did you mean" search, which compares a misspelt name
// with the known names. known is the number of those names.
func ChargeHint(L *lua.LState, name string, known int) {
	const perName, bytesPerInstruction = 16, 16
	vm.Charge(L, known*perName+len(name)/bytesPerInstruction)
}

// Key returns a table key as text for a message. The text is the same on every run.
func Key(key lua.LValue) string {
	if lua.LVCanConvToString(key) {
		return key.String()
	}
	return "[" + TypeName(key) + "]"
}

// Result pushes value and returns 1, so that a binding with one result can end with "return Result(L, value)".
func Result(L *lua.LState, value lua.LValue) int {
	L.Push(value)
	return 1
}

// Number is like Result, for a number.
func Number[T int | int64 | uint64 | float32 | float64](L *lua.LState, n T) int {
	return Result(L, lua.LNumber(n))
}

// Raisef raises a Lua error at the script's current line. It never returns; its result type only lets a binding
// end with "return Raisef(...)".
func Raisef(L *lua.LState, format string, args ...any) int {
	return Check(L, fmt.Errorf(format, args...))
}

// Check raises err as a Lua error. If err is nil, Check returns 0, so that a binding without results can end
// with "return Check(L, err)".
func Check(L *lua.LState, err error) int {
	if err != nil {
		vm.Raise(L, err)
	}
	return 0
}
