package vm

import (
	"errors"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// findCost is the charge for looking for a module, including the search for a similar name if it is missing.
const findCost = 500

// modules is the state of require.
type modules struct {
	loaded, preload *lua.LTable // the fields of package
	standard        []string    // the libraries whose names have not been required yet
	loading         []string    // modules now running their top level, outermost first
}

// IsLibrary reports whether require knows a name without a script, as one of the standard libraries.
func IsLibrary(name string) bool { return slices.Contains(libraryNames(), name) }

var libraryNames = sync.OnceValue(func() []string {
	s := New(Config{})
	defer s.Close()
	return s.modules.standard
})

// openPackage adds the library "package" to globals, which must already hold all the other libraries.
func (s *State) openPackage(globals *lua.LTable) {
	m, library := &s.modules, s.L.CreateTable(0, 3)
	m.loaded, m.preload = s.L.CreateTable(0, 8), s.L.CreateTable(0, 0)
	library.RawSetString("loaded", m.loaded)
	library.RawSetString("preload", m.preload)
	library.RawSetString("path", lua.LString("scripts/?.lua;scripts/?/init.lua"))
	globals.RawSetString("package", library)
	for name, value := range Pairs(globals) {
		if value.Type() == lua.LTTable {
			m.loaded.RawSet(name, value)
			m.standard = append(m.standard, name.String())
		}
	}
}

// require runs a module once, and returns the same value from then on. A module
// that failed is tried again.
func (s *State) require(L *lua.LState) int {
	name, m := L.CheckString(1), &s.modules
	Charge(L, len(name)/orderedPerOne)
	loader := s.loaderOf(L, name)
	if loader == nil {
		return result(L, m.loaded.RawGetString(name))
	}
	if i := slices.Index(m.loading, name); i >= 0 {
		raisef(L, "modules require each other in a cycle: %s -> %s", strings.Join(m.loading[i:], " -> "), name)
	}
	L.Push(loader)
	m.loading = append(m.loading, name)
	// The name may not be last in the list by then, since a top level can be suspended or yield.
	defer func() { m.loading = slices.DeleteFunc(m.loading, func(other string) bool { return other == name }) }()
	L.Call(result(L, lua.LString(name)), 1)
	module := L.Get(-1)
	if module == lua.LNil {
		module = m.loaded.RawGetString(name)
	}
	if module == lua.LNil {
		module = lua.LTrue
	}
	RawSet(L, m.loaded, lua.LString(name), module)
	return result(L, module)
}

// loaderOf returns the function that makes a module, or Go's nil if the module is loaded.
func (s *State) loaderOf(L *lua.LState, name string) lua.LValue {
	m := &s.modules
	standard := slices.Index(m.standard, name)
	if standard < 0 && lua.LVAsBool(m.loaded.RawGetString(name)) {
		return nil
	}
	if loader := m.preload.RawGetString(name); standard < 0 && loader != lua.LNil {
		return loader
	}
	chunk, err := s.find(L, name)
	if standard >= 0 {
		m.standard = slices.DeleteFunc(m.standard, func(other string) bool { return other == name })
		if err != nil {
			return nil
		}
		m.loaded.RawSetString(name, lua.LNil) // A script of that name takes the library's place.
	}
	if err != nil && slices.Contains(withheld, name) {
		raisef(L, "cannot require %q: it is not in the sandbox", name)
	} else if err != nil {
		raisef(L, "cannot require %.80q: %w", name, err)
	}
	return s.Load(chunk)
}

func (s *State) find(L *lua.LState, name string) (*Chunk, error) {
	if s.config.Require == nil {
		return nil, errors.New("there are no modules here")
	}
	Charge(L, findCost+len(name))
	chunk, err := s.config.Require(name)
	if syntax, ok := errors.AsType[*Error](err); ok {
		raise(L, syntax) // The mistake is in the module's file, not at the call.
	}
	return chunk, err
}
