package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

func (s *State) openLibraries() {
	L := s.L
	s.library = stdlib.New(s.host())
	globals := s.library.Globals(L)
	s.define(globals, "error", throw)
	s.define(globals, "pcall", s.pcall)
	s.define(globals, "require", s.require)
	s.define(globals, "xpcall", s.xpcall)
	if !s.config.NoCoroutines {
		globals.RawSetString("coroutine", s.coroutineLibrary())
	}
	s.define(globals, "collectgarbage", s.collectGarbage)
	s.openPackage(globals)
	s.stringMetatable = L.GetMetatable(lua.LString(""))
	coerceStrings(L)
	L.G.Global, L.Env = globals, globals
}

func (s *State) define(library *lua.LTable, name string, fn lua.LGFunction) {
	library.RawSetString(name, s.L.NewFunction(fn))
}

// result returns values from a Go function to its caller.
func result(L *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		L.Push(value)
	}
	return len(values)
}

func refuseArgument(L *lua.LState, n int, function, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	raisef(L, "bad argument #%d to '%s' (%s expected, got %s)", n, function, want, got)
}

func (s *State) host() stdlib.Host {
	return stdlib.Host{
		Charge: Charge, Allocate: Allocate, Raise: blameCaller, IsMethodCall: isMethodCall,
		Length: RawLength, Next: Next, RawSet: RawSet, Get: Get, Call: Call, Number: Number,
		Set:          func(L *lua.LState, object, key, value lua.LValue) { threadOf(L).set(object, key, value) },
		FormatNumber: FormatNumber, ParseNumber: s.parseCharged,
		Print: s.config.Print, Rand: s.config.Rand, Reseed: s.config.Reseed,
	}
}

// blameCaller raises a library's error. As in C Lua, it has no position if pcall called the function directly.
func blameCaller(L *lua.LState, err error) {
	if !fieldsOf(L).currentFrame.Parent.isScript() {
		L.Error(lua.LString(err.Error()), 0)
	}
	Raise(L, err)
}

// isMethodCall reports whether the running function was called with a colon. It searches backwards from the
// caller's call instruction for the instruction that fetched the function.
func isMethodCall(L *lua.LState) bool {
	const farthest = 256
	caller := fieldsOf(L).currentFrame.Parent
	if !caller.isScript() {
		return false
	}
	call, _ := Fetch(caller.Fn.Proto, caller.Pc-1)
	if call.Op != lua.OP_CALL && call.Op != lua.OP_TAILCALL {
		return false
	}
	for pc := caller.Pc - 2; pc >= max(caller.Pc-farthest, 0); pc-- {
		switch in, _ := Fetch(caller.Fn.Proto, pc); in.Op {
		case lua.OP_JMP, lua.OP_NOP, lua.OP_EQ, lua.OP_LT, lua.OP_LE: // Their operand A is not a register.
		default:
			if in.A == call.A {
				return in.Op == lua.OP_SELF
			}
		}
	}
	return false
}
