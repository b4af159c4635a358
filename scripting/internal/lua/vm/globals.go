package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// SetsGlobal reports whether any of the chunk's code assigns to a global, as "name = ..." or as "_G.name = ...".
func (c *Chunk) SetsGlobal(name string) bool { return setsGlobal(c.proto, lua.LString(name)) }

func setsGlobal(proto *lua.FunctionProto, name lua.LValue) bool {
	if constant := slices.Index(proto.Constants, name); constant >= 0 {
		namesG := slices.Contains(proto.Constants, lua.LValue(lua.LString("_G")))
		for pc := range proto.Code {
			in, _ := Fetch(proto, pc)
			if in.Op == lua.OP_SETGLOBAL && in.Wide() == constant || namesG && in.Op == lua.OP_SETTABLEKS && in.B == FirstConstant+constant {
				return true
			}
		}
	}
	return slices.ContainsFunc(proto.FunctionPrototypes, func(inner *lua.FunctionProto) bool { return setsGlobal(inner, name) })
}
