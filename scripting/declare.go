package scripting

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/errlist"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// A site is the line of a script at which something was declared.
type site struct {
	file string
	line int
}

func here(L *lua.LState) site {
	file, line := vm.Where(L)
	return site{file, line}
}

func (s site) String() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// locate prefixes err with the site's file and line. If err joins several errors, each of them gets the prefix.
func (s site) locate(err error) error {
	return errlist.Map(err, func(err error) error { return fmt.Errorf("%s: %w", s, err) })
}

// A declaration is a system, a command or a handler that a script has declared. The names that it mentions, such
// as those of components, are looked up later, by link.
type declaration struct {
	site  site
	entry int
	title string // such as `system "regen"`; empty for a handler, which nothing replaces
	link  func(*systems.Rules) error

	body      ruleBody
	predicted bool
}

// A ruleBody is the function of a rule that can be predicted: a system, a command or an OnTouch handler.
type ruleBody struct {
	fn    *lua.LFunction
	query []string // the components whose values fn takes first
}

// declare records a declaration. It replaces any declaration with the same title from an earlier entry point,
// which is how a mod overrides the game's systems and commands.
func (i *Instance) declare(L *lua.LState, title string, link func(*systems.Rules) error) int {
	return i.declareRule(L, title, ruleBody{}, link)
}

// declareRule is like declare, for a rule that is predicted if a predicted.lua declares it.
func (i *Instance) declareRule(L *lua.LState, title string, body ruleBody, link func(*systems.Rules) error) int {
	vm.Charge(L, len(i.declarations))
	keepArguments(L)
	d := declaration{here(L), i.entry, title, link, body, body.fn != nil && i.program.entries[i.entry].isPredicted()}
	n := slices.IndexFunc(i.declarations, func(other declaration) bool { return title != "" && other.title == title })
	switch {
	case n < 0:
		i.declarations = append(i.declarations, d)
	case i.declarations[n].entry == i.entry:
		api.Raisef(L, "%s is declared twice; the first is at %s", title, i.declarations[n].site)
	default:
		i.declarations[n] = d
	}
	return 0
}

// keepArguments tells the VM which Lua functions a declaration keeps alive, so that they count against the
// memory limit. The functions are arguments of the running call, or values in a table of options that is an
// argument.
func keepArguments(L *lua.LState) {
	for n := range L.GetTop() {
		vm.Keep(L, L.Get(n+1))
		if options, isTable := L.Get(n + 1).(*lua.LTable); isTable {
			for _, option := range vm.Pairs(options) {
				vm.Keep(L, option)
			}
		}
	}
}

// declareHandler is like declare, for a handler that mentions no names that must be looked up.
func (i *Instance) declareHandler(L *lua.LState, add func(*systems.Rules)) int {
	return i.declare(L, "", func(rules *systems.Rules) error {
		add(rules)
		return nil
	})
}

// nameAndTitle reads the first argument of a method that declares something with a name.
func nameAndTitle(L *lua.LState, kind string) (name, title string) {
	if name = L.ToString(2); name == "" {
		api.Raisef(L, "a %s needs a name", kind)
	}
	return name, fmt.Sprintf("%s %.64q", kind, name)
}

// A selection is like an ecs.Filter, but holds only the names of its components and its store.
type selection struct {
	with, without []string
	store         string
}

func readSelection(o api.Options) selection {
	return selection{o.Strings("with"), o.Strings("without"), o.String("store")}
}

// A resolver finds the components that one declaration names, and collects the errors.
type resolver struct {
	world *ecs.World
	title string
	errs  []error
}

func (i *Instance) resolver(title string) *resolver {
	return &resolver{world: i.sim.World(), title: title}
}

func (r *resolver) note(err error) {
	if err != nil {
		r.errs = append(r.errs, fmt.Errorf("%s: %w", r.title, err))
	}
}

func (r *resolver) err() error { return errors.Join(r.errs...) }

func (r *resolver) component(name string) *ecs.Component {
	c, err := r.world.Component(name)
	r.note(err)
	return c
}

func (r *resolver) components(names []string) (components []*ecs.Component) {
	for _, name := range names {
		components = append(components, r.component(name))
	}
	return components
}

func (r *resolver) filter(s selection) ecs.Filter {
	filter := ecs.Filter{With: r.components(s.with), Without: r.components(s.without)}
	if s.store != "" {
		filter.Store = r.world.Store(s.store)
	}
	return filter
}
