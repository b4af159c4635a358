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

// ChargeHint charges for searching a number of known names for the one nearest to a misspelt name.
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

// Result returns one value from a binding.
func Result(L *lua.LState, value lua.LValue) int {
	L.Push(value)
	return 1
}

// Number returns one number from a binding.
func Number[T int | int64 | uint64 | float32 | float64](L *lua.LState, n T) int {
	return Result(L, lua.LNumber(n))
}

// Raisef raises an error at the script's line. It has a result only so that a binding can end with it.
func Raisef(L *lua.LState, format string, args ...any) int {
	return Check(L, fmt.Errorf(format, args...))
}

// Check raises err unless it is nil, and then returns no values from a binding.
func Check(L *lua.LState, err error) int {
	if err != nil {
		vm.Raise(L, err)
	}
	return 0
}
