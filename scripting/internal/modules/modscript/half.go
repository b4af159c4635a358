package modscript

import (
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ErrClosed is what a half's methods return after Close.
var ErrClosed = errors.New("the module has stopped")

// Half is one running main.lua or server.lua. It is not safe for concurrent use.
type Half struct {
	// L is for setting globals and making values. Bindings use the L that they are given.
	L *lua.LState

	config Config
	state  *vm.State
	face   *ecsbind.World
	metas  metatables

	extending bool // Config.Extend is running
	loaded    bool
	ended     error

	steps uint64 // counts from 1; the world stands still during one
	clock Clock
	now   float64 // the timers' seconds
	meter meter
	round round

	subscriptions map[*Subscription]struct{} // all that are active
	steppers      subscribers                // OnTick or OnFrame
	timers        subscribers
	receivers     subscribers
	listeners     subscribers // Events:On
	watchers      []*watcher

	posted, inbox queue
	sent          traffic
	console       console
	scan          scan
	agents        agents
}

type metatables struct{ subscription, agent, health, movement, aim *lua.LTable }

// New returns a half that has run nothing yet. Close it, even after it has ended.
func New(config Config) *Half {
	if config.Controls == nil {
		config.Controls = new(Controls)
	}
	h := &Half{config: config, subscriptions: map[*Subscription]struct{}{}}
	if config.Visible == nil {
		h.config.Visible = h.scanVisible
	}
	config.VM.Print = h.print
	h.state = vm.New(config.VM)
	h.L = h.state.L
	h.face = ecsbind.New(config.World, ecsbind.Hooks{Sees: config.Sees, Reads: config.Reads, Asset: config.Asset, List: h.config.Visible, Step: func() uint64 { return h.steps }})
	h.console = newConsole(config.Side)
	h.bindClasses()
	vm.Keep(h.L, &lua.LUserData{Value: (*roots)(h), Metatable: lua.LNil})
	h.round.add(h.setConfig)
	if config.Extend != nil {
		h.extending = true
		config.Extend(h)
		h.extending = false
	}
	h.round.add(h.runTopLevel)
	return h
}

func (h *Half) bindClasses() {
	values.Open(h.L)
	metas := map[string]*lua.LTable{}
	for _, class := range h.classes() {
		metas[class.Name] = h.Bind(class)
	}
	h.face.Open(h.L, metas["Entity"], metas["Store"])
	h.metas = metatables{metas["Subscription"], metas["AgentView"], metas["AgentHealth"], metas["AgentMovement"], metas["AgentAim"]}
}

func (h *Half) runTopLevel(L *lua.LState) {
	L.Push(h.state.Load(h.config.Chunk))
	L.Call(0, 0)
	h.loaded = true
}

func (h *Half) setConfig(L *lua.LState) {
	table := L.CreateTable(0, 0)
	L.SetGlobal("Config", table)
	for _, key := range slices.Sorted(maps.Keys(h.config.Settings)) {
		vm.RawSet(L, table, lua.LString(key), h.setting(L, h.config.Settings[key]))
	}
	h.config.Settings = nil
}

func (h *Half) setting(L *lua.LState, value any) lua.LValue {
	if color, isColor := value.(map[string]any); isColor {
		channel := func(name string) float64 {
			n, _ := color[name].(float64)
			return n
		}
		return values.New(L, values.Color{R: channel("r"), G: channel("g"), B: channel("b"), A: channel("a")})
	}
	return h.face.Lua(L, value)
}

// Bind returns the metatable of a class's objects, and sets its global if it has
// one. For a class of the other side it does nothing, and returns nil.
func (h *Half) Bind(class api.Class) *lua.LTable {
	if !h.config.Side.Has(class.Side) {
		return nil
	}
	return class.On(h.config.Side).Bind(h.L, nil)
}

// Face returns the half's view of the world. Its Lua method copies plain data into Lua.
func (h *Half) Face() *ecsbind.World { return h.face }

// State returns the sandbox, for a host that has to run something outside a step.
func (h *Half) State() *vm.State { return h.state }

// Controls returns what the script has set through AgentInput and Aim.
func (h *Half) Controls() *Controls { return h.config.Controls }

// Loaded reports whether the top level has run to its end.
func (h *Half) Loaded() bool { return h.loaded }

// Memory returns the bytes on the script's account, and of the data that waits for it.
func (h *Half) Memory() int64 { return h.state.Memory() + int64(h.posted.weight+h.inbox.weight) }

// Close ends the half: no callback fires again, and its controls are empty. It
// must not be called during a step.
func (h *Half) Close() {
	h.end(ErrClosed)
	h.state.Close()
}

func (h *Half) end(cause error) {
	if h.ended == nil {
		h.ended = cause
		*h.config.Controls = Controls{}
		h.posted, h.inbox = queue{}, queue{}
	}
}

func (h *Half) player() ecs.Entity { return h.config.Player() }

// roots shows a survey of the memory what only the half holds.
type roots Half

func (r *roots) Holds() (bytes int, held []lua.LValue) {
	for s := range r.subscriptions {
		bytes, held = bytes+subscriptionBytes+len(s.event), append(held, s.fn)
	}
	for _, p := range r.posted.items {
		held = append(held, p.held...)
	}
	return bytes, held
}
