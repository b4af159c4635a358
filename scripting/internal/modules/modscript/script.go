package modscript

import (
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ErrClosed is the error of a script that has been closed.
var ErrClosed = errors.New("the module has stopped")

// Script is one running main.lua or server.lua. It is not safe for concurrent use.
type Script struct {
	// State is the sandbox. Between steps, the caller may use State.L to set globals and to create Lua values.
	State *vm.State
	// World turns the entities that the player sees, and Go data, into Lua values.
	World     *ecsbind.World
	Callbacks Callbacks
	Network   Network
	Events    Events
	Controls  Controls

	side   api.Side
	loaded bool
	ended  error

	problem string  // see Problem
	loading float64 // the seconds since the top level began, or since the last notice that it has stalled

	meter     meter
	clock     clock
	round     round
	console   console
	scheduler scheduler
	commands  commands
	view      view
	agents    agents
	input     input
}

// New returns a script that has run nothing yet, so the caller may still [Script.Bind]
// further classes. The script must be closed, even after an error has ended it.
func New(config Config) *Script {
	s := &Script{side: config.Side}
	config.VM.Print = s.console.print
	s.State = vm.New(config.VM)
	s.connect(config)
	s.bindClasses()
	vm.Keep(s.State.L, &lua.LUserData{Value: &s.Callbacks, Metatable: lua.LNil})
	s.round.add(func(L *lua.LState) { s.setSettings(L, config.Settings) })
	if config.Prepare != nil {
		s.round.add(config.Prepare)
	}
	s.round.add(func(L *lua.LState) {
		L.Push(s.State.Load(config.Chunk))
		L.Call(0, 0)
		s.loaded, s.problem = true, ""
	})
	return s
}

// connect gives each part of the script the hooks and the other parts that it needs.
func (s *Script) connect(config Config) {
	s.meter = meter{state: s.State}
	s.clock = clock{side: config.Side, read: config.Clock}
	s.console = newConsole(config, &s.clock, &s.round)
	s.view.init(config, &s.clock)
	s.World = s.view.World
	s.Callbacks = Callbacks{round: &s.round, console: &s.console, active: map[*Subscription]struct{}{}}
	s.scheduler = scheduler{callbacks: &s.Callbacks, clock: &s.clock}
	s.Network = Network{callbacks: &s.Callbacks, clock: &s.clock, world: s.World, transmit: config.SendTable}
	s.Events = Events{callbacks: &s.Callbacks, view: &s.view, loaded: s.Loaded, masks: config.Sees != nil}
	s.commands = commands{callbacks: &s.Callbacks, world: s.World, submit: config.SendCommand, limit: config.CommandBytes}
	s.agents = agents{view: &s.view, side: config.Side, clock: &s.clock, controls: &s.Controls}
	s.input = input{controls: &s.Controls, base: config.Input}
}

// classes lists the Lua classes that both scripts have. It is also called on a zero Script, so the methods that
// describe the classes must not read the script's state.
func (s *Script) classes() []api.Class {
	return append([]api.Class{
		s.Network.class(), s.scheduler.class(), subscriptionClass(), s.commands.class(), s.clock.class(), s.meter.class(),
		s.view.worldClass(), s.World.StoreClass(), s.World.EntityClass(), s.view.playersClass(), s.Events.class(),
		s.agents.class(), s.agents.viewClass(), s.input.class(), buttonClass(), s.view.tiles.Class(),
	}, s.agents.partClasses()...)
}

// Classes describes the API that main.lua and server.lua share, for the reference and
// for editors. The members of these classes cannot be run.
func Classes() []api.Class {
	edits := []string{"Spawn", "Clear", "Add", "Remove", "Despawn"} // These only raise an error that the world is read-only.
	classes := new(Script).classes()
	for i, class := range classes {
		classes[i].Members = slices.DeleteFunc(class.Members, func(m api.Member) bool { return slices.Contains(edits, m.Name) })
	}
	return append(classes, spacebind.HitClass, api.Class{Name: "Config", Doc: "The module's settings, by their keys in config.json.", Global: true,
		Members: []api.Member{{Name: "[string]", Signature: "any"}}})
}

// OptionClasses describes the tables of options that [Classes] mentions.
func OptionClasses() []api.Class {
	return []api.Class{sendOptions, filterOptions, spacebind.FilterOptions, spacebind.PathOptions}
}

func (s *Script) bindClasses() {
	values.Open(s.State.L)
	metatables := s.Bind(s.classes()...)
	s.World.Open(s.State.L, metatables["Entity"], metatables["Store"])
	s.view.tiles.Open(metatables["Map"])
	s.Callbacks.metatable, s.agents.metatables = metatables["Subscription"], metatables
}

// Bind makes classes available to the script, and returns their metatables by name. It skips a class that only
// the module's other script has.
func (s *Script) Bind(classes ...api.Class) map[string]*lua.LTable {
	metatables := map[string]*lua.LTable{}
	for _, class := range classes {
		if s.side.Has(class.Side) {
			metatables[class.Name] = class.On(s.side).Bind(s.State.L, nil)
		}
	}
	return metatables
}

func (s *Script) setSettings(L *lua.LState, settings map[string]any) {
	table := L.CreateTable(0, 0)
	L.SetGlobal("Config", table)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		vm.RawSet(L, table, lua.LString(key), s.setting(L, settings[key]))
	}
}

func (s *Script) setting(L *lua.LState, value any) lua.LValue {
	if color, isColor := value.(map[string]any); isColor {
		channel := func(name string) float64 {
			n, _ := color[name].(float64)
			return n
		}
		return values.New(L, values.Color{R: channel("r"), G: channel("g"), B: channel("b"), A: channel("a")})
	}
	return s.World.ToLua(L, value)
}

// Loaded reports whether the top level has run to its end.
func (s *Script) Loaded() bool { return s.loaded }

// Problem returns the console line which says that the top level has stalled or, once that has ended, the line of
// the latest error in a callback. It is empty if there has been no such line.
func (s *Script) Problem() string { return s.problem }

// Close ends the script: no callback runs again, and its controls are cleared. It
// must not be called during a step.
func (s *Script) Close() {
	s.end(ErrClosed)
	s.State.Close()
}

func (s *Script) end(cause error) {
	if s.ended == nil {
		s.ended, s.Controls = cause, Controls{}
		s.Callbacks.close()
		s.Network.inbox = queue{}
	}
}
