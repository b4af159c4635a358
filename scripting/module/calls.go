package module

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// call is a place where a script calls a global or a method.
type call struct {
	line     int
	name     string // "require", or ":GetTexture" for a method
	argument string // the first argument, if it is a string literal
	literal  bool
}

// callsIn lists the calls in a script. It reads the compiled code, where comments, strings and
// locals that shadow a global cannot be mistaken for calls.
func callsIn(f file) ([]call, error) {
	chunk, err := vm.Compile(f.path, string(f.data))
	if err != nil {
		return nil, err
	}
	state := vm.New(vm.ModuleConfig())
	defer state.Close()
	return appendCalls(nil, state.Load(chunk).Proto), nil
}

func appendCalls(calls []call, proto *lua.FunctionProto) []call {
	for at := range proto.Code {
		var c call
		in, _ := vm.Fetch(proto, at)
		first := in.A + 1 // the register of the first argument
		switch {
		case in.Op == lua.OP_GETGLOBAL:
			c.name = proto.Constants[in.Wide()].String()
		case in.Op == lua.OP_SELF && in.C >= vm.FirstConstant:
			c.name, first = ":"+proto.Constants[in.C-vm.FirstConstant].String(), first+1
		default:
			continue
		}
		if c.line = proto.DbgSourcePositions[at]; c.readArguments(proto, at+1, in.A, first) {
			calls = append(calls, c)
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		calls = appendCalls(calls, inner)
	}
	return calls
}

// readArguments reports whether the bytecode from the index start on calls the value in the register callee. If
// the first argument is a string literal, it is stored in c. The search relies on the fact that the code that
// prepares a call writes only to registers above callee.
func (c *call) readArguments(proto *lua.FunctionProto, start, callee, first int) bool {
	const farthest = 64
	for at := start; at < min(len(proto.Code), start+farthest); at++ {
		switch in, _ := vm.Fetch(proto, at); {
		case in.A <= callee:
			return in.A == callee && (in.Op == lua.OP_CALL || in.Op == lua.OP_TAILCALL)
		case in.A == first:
			c.literal = at == start && in.Op == lua.OP_LOADK && proto.Constants[in.Wide()].Type() == lua.LTString
			if c.literal {
				c.argument = proto.Constants[in.Wide()].String()
			}
		}
	}
	return false
}
