package stdlib

import (
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

// Host is what the libraries need of the state that they serve.
type Host struct {
	// Charge counts work, in instructions. It may raise an error or suspend the script.
	Charge func(L *lua.LState, instructions int)
	// Allocate counts memory that is about to be taken, and the work of filling it.
	Allocate func(L *lua.LState, bytes int)
	// Raise raises err at the script's line.
	Raise func(L *lua.LState, err error)
	// IsMethodCall reports whether the running function was called with a colon.
	IsMethodCall func(L *lua.LState) bool

	// Length, Next and RawSet are the raw operations on a table, charged by their work.
	Length func(L *lua.LState, table *lua.LTable) int
	Next   func(L *lua.LState, table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue)
	RawSet func(L *lua.LState, table *lua.LTable, key, value lua.LValue)
	// Get and Set index as a script does, with metamethods and charges.
	Get func(L *lua.LState, object, key lua.LValue) lua.LValue
	Set func(L *lua.LState, object, key, value lua.LValue)

	// Call is L.Call, and Number converts a number to a value. Both are quicker than gopher-lua.
	Call   func(L *lua.LState, args, results int)
	Number func(L *lua.LState, x float64) lua.LValue

	FormatNumber func(number float64) string
	ParseNumber  func(text string) (float64, bool)

	// Print gets each line that a script prints. It may be nil.
	Print func(line string)
	// Rand feeds math.random, and Reseed seeds it. Without Reseed, math.randomseed makes
	// a generator of its own.
	Rand   *rand.Rand
	Reseed func(seed uint64)
}

// Library holds the standard libraries of one state.
type Library struct {
	// Next and NextItem are the iterators that pairs and ipairs return. Globals sets them.
	Next, NextItem *lua.LFunction

	host     Host
	serials  serials
	patterns map[string]*pattern
}

// New returns the libraries for one state.
func New(host Host) *Library { return &Library{host: host, patterns: map[string]*pattern{}} }

// An entry is a function of a library. Libraries are lists, not maps, so that
// pairs visits them in the same order on every run.
type entry struct {
	name string
	run  func(c call) int
}

func (l *Library) bind(e entry) lua.LGFunction {
	f := &function{l, e.name}
	return func(L *lua.LState) int { return e.run(call{L, f, L.GetTop()}) }
}

func (l *Library) fill(L *lua.LState, table *lua.LTable, entries []entry) *lua.LTable {
	for _, e := range entries {
		table.RawSetString(e.name, L.NewFunction(l.bind(e)))
	}
	return table
}
