package vm

import (
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/stdlib"
)

// What scripts get of gopher-lua's libraries as it is. The tables are built
// anew from these lists, so that pairs visits them in the same order every time.
const (
	stockBase   = "assert getmetatable ipairs next pairs rawequal rawget rawset select tonumber type unpack"
	stockString = "byte char find format gmatch gsub len lower match rep reverse sub upper"
	stockTable  = "concat insert remove sort"
)

func (s *State) openLibraries() {
	L := s.L
	base := s.stock(lua.OpenBase)
	text := s.pick(s.stock(lua.OpenString), stockString)
	table := s.pick(s.stock(lua.OpenTable), stockTable)
	numbers := stdlib.New(s.host()).Math(L)
	coroutine := s.coroutineLibrary(s.stock(lua.OpenCoroutine))

	textMeta := L.CreateTable(0, 1)
	textMeta.RawSetString("__index", text)
	L.SetMetatable(lua.LString(""), textMeta)
	table.RawSetString("unpack", base.RawGetString("unpack"))
	s.define(table, "pack", pack)

	globals := s.baseLibrary(base)
	globals.RawSetString("coroutine", coroutine)
	globals.RawSetString("math", numbers)
	globals.RawSetString("string", text)
	globals.RawSetString("table", table)
	L.G.Global, L.Env = globals, globals
}

func (s *State) baseLibrary(stock *lua.LTable) *lua.LTable {
	globals := s.pick(stock, stockBase)
	globals.RawSetString("_G", globals)
	globals.RawSetString("_VERSION", lua.LString("Lua 5.4"))
	s.define(globals, "error", throw)
	s.define(globals, "pcall", s.pcall)
	s.define(globals, "print", s.print)
	s.define(globals, "require", s.require)
	s.define(globals, "tostring", func(L *lua.LState) int { return result(L, lua.LString(ToString(L, L.CheckAny(1)))) })
	s.define(globals, "xpcall", s.xpcall)
	setMetatable := goFunction(stock, "setmetatable")
	s.define(globals, "setmetatable", func(L *lua.LState) int {
		L.CheckTable(1) // gopher-lua's would also change userdata, or all numbers at once.
		return setMetatable(L)
	})
	return globals
}

// stock opens a library of gopher-lua, in globals that scripts never see.
func (s *State) stock(open lua.LGFunction) *lua.LTable {
	s.L.Push(s.L.NewFunction(open))
	s.L.Call(0, 1)
	defer s.L.Pop(1)
	return s.L.CheckTable(1)
}

func (s *State) pick(stock *lua.LTable, names string) *lua.LTable {
	library := s.L.NewTable()
	for name := range strings.FieldsSeq(names) {
		library.RawSetString(name, stock.RawGetString(name))
	}
	return library
}

func (s *State) define(library *lua.LTable, name string, fn lua.LGFunction) {
	library.RawSetString(name, s.L.NewFunction(fn))
}

func goFunction(library *lua.LTable, name string) lua.LGFunction {
	return library.RawGetString(name).(*lua.LFunction).GFunction
}

func result(L *lua.LState, value lua.LValue) int {
	L.Push(value)
	return 1
}

func (s *State) print(L *lua.LState) int {
	parts := make([]string, L.GetTop())
	for i := range parts {
		parts[i] = ToString(L, L.Get(i+1))
	}
	if s.config.Print != nil {
		s.config.Print(strings.Join(parts, "\t"))
	}
	return 0
}

func pack(L *lua.LState) int {
	packed := L.CreateTable(L.GetTop(), 1)
	for i := range L.GetTop() {
		packed.RawSetInt(i+1, L.Get(i+1))
	}
	packed.RawSetString("n", lua.LNumber(L.GetTop()))
	return result(L, packed)
}

func (s *State) host() stdlib.Host {
	return stdlib.Host{
		Charge: Charge, Allocate: Allocate, Raise: Raise, IsMethodCall: isMethodCall,
		NewPure: func(L *lua.LState, name string, one func(float64) float64, two func(x, y float64) float64, call lua.LGFunction) *lua.LFunction {
			return NewPure(L, &Pure{Name: name, One: one, Two: two}, call)
		},
		FormatNumber: FormatNumber, Power: Power,
		ParseNumber: func(text string) (float64, bool) { n, err := strconv.ParseFloat(text, 64); return n, err == nil },
		Print:       s.config.Print, Rand: s.config.Rand,
	}
}

// isMethodCall looks back from the caller's call for the instruction that fetched the function.
func isMethodCall(L *lua.LState) bool {
	const farthest = 256
	caller := inside(L).currentFrame.Parent
	if !caller.isScript() {
		return false
	}
	code := caller.Fn.Proto.Code[max(caller.Pc-farthest, 0):caller.Pc]
	call := Decode(code[len(code)-1])
	if call.Op != lua.OP_CALL && call.Op != lua.OP_TAILCALL {
		return false
	}
	for _, instruction := range slices.Backward(code[:len(code)-1]) {
		switch in := Decode(instruction); in.Op {
		case lua.OP_JMP, lua.OP_NOP, lua.OP_EQ, lua.OP_LT, lua.OP_LE: // their A is no register
		default:
			if in.A == call.A {
				return in.Op == lua.OP_SELF
			}
		}
	}
	return false
}
