package vm

import lua "github.com/yuin/gopher-lua"

const maxAllocation = 256 << 20

// Allocate counts memory that a binding is about to take for a script, and the
// work of filling it. Past the limit it raises an error, so call it first.
func Allocate(L *lua.LState, bytes int) {
	if bytes > maxAllocation {
		raisef(L, "not enough memory")
	}
	Charge(L, bytes/64)
}
