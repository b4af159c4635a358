package vm

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// findCost is the charge for looking for a module, and for a name like it.
const findCost = 500

// require runs a module once, and returns the same value from then on. A module
// that failed is tried again.
func (s *State) require(L *lua.LState) int {
	name := L.CheckString(1)
	Charge(L, len(name)/orderedPerOne)
	if module, loaded := s.modules[name]; loaded {
		return result(L, module)
	}
	if i := slices.Index(s.loading, name); i >= 0 {
		raisef(L, "modules require each other in a cycle: %s -> %s", strings.Join(s.loading[i:], " -> "), name)
	}
	L.Push(s.Load(s.find(L, name)))
	L.Push(lua.LString(name))
	s.loading = append(s.loading, name)
	// It may not be the last by then: a top level can be suspended, or yield.
	defer func() { s.loading = slices.DeleteFunc(s.loading, func(other string) bool { return other == name }) }()
	L.Call(1, 1)
	module := L.Get(-1)
	if module == lua.LNil {
		module = lua.LTrue
	}
	s.modules[name] = module
	return result(L, module)
}

func (s *State) find(L *lua.LState, name string) *Chunk {
	if s.config.Require == nil {
		raisef(L, "cannot require %.80q: there are no modules here", name)
	}
	Charge(L, findCost+len(name))
	chunk, err := s.config.Require(name)
	if syntax, ok := errors.AsType[*Error](err); ok {
		raise(L, syntax) // The mistake is in the module's file, not at the call.
	}
	if err != nil {
		raisef(L, "cannot require %.80q: %w", name, err)
	}
	return chunk
}
