package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// SetsGlobal reports whether any of the chunk's code assigns to a global, as "name = ..." or as "_G.name = ...".
func (c *Chunk) SetsGlobal(name string) bool { return setsGlobal(c.proto, lua.LString(name)) }

func setsGlobal(proto *lua.FunctionProto, name lua.LValue) bool {
	followsG := false
	for pc := range proto.Code {
		in, _ := Fetch(proto, pc)
		// The compiler loads the key of "_G.name = ..." right after _G. It reads "_G.name" without loading the key.
		if (in.Op == lua.OP_SETGLOBAL || followsG && in.Op == lua.OP_LOADK) && proto.Constants[in.Wide()] == name {
			return true
		}
		followsG = in.Op == lua.OP_GETGLOBAL && proto.Constants[in.Wide()] == lua.LString("_G")
	}
	return slices.ContainsFunc(proto.FunctionPrototypes, func(inner *lua.FunctionProto) bool { return setsGlobal(inner, name) })
}
