package vm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// What scripts get of gopher-lua's libraries as it is. The tables are built
// anew from these lists, so that pairs visits them in the same order every time.
const (
	stockBase   = "assert getmetatable ipairs next pairs rawequal rawget rawset select tonumber type unpack"
	stockString = "byte char find format gmatch gsub len lower match rep reverse sub upper"
	stockTable  = "concat insert remove sort"
	stockMath   = "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp ldexp log log10 max min modf pi pow rad sin sinh sqrt tan tanh"
)

func (s *State) openLibraries() {
	L := s.L
	base := s.stock(lua.OpenBase)
	text := s.pick(s.stock(lua.OpenString), stockString)
	table := s.pick(s.stock(lua.OpenTable), stockTable)
	numbers := s.pick(s.stock(lua.OpenMath), stockMath)
	coroutine := s.coroutineLibrary(s.stock(lua.OpenCoroutine))

	textMeta := L.CreateTable(0, 1)
	textMeta.RawSetString("__index", text)
	L.SetMetatable(lua.LString(""), textMeta)
	table.RawSetString("unpack", base.RawGetString("unpack"))
	s.define(table, "pack", pack)
	numbers.RawSetString("huge", lua.LNumber(math.Inf(1)))
	s.define(numbers, "random", s.random)
	s.define(numbers, "randomseed", s.randomSeed)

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
