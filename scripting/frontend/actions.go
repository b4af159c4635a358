package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

// bindingCost is the charge, in instructions, for reading the value of one of an action's bindings.
const bindingCost = 8

// actions holds the input actions of one instance, which inputs.json declares.
type actions struct {
	*environment
	list        []*action
	isListening bool // the actions have caught up with what the player did while the top level ran
}

func (as *actions) declare() {
	for _, declared := range as.module.Actions {
		a := newAction(declared, &as.controls)
		a.object = as.object("InputAction", a)
		as.list = append(as.list, a)
	}
}

// hear passes the frame's keys to the actions, or releases them if they are to be quiet. It waits for the end of
// the top level, which subscribes to them.
func (as *actions) hear(quiet bool) {
	if !as.script.Loaded() {
		return
	}
	for _, a := range as.list {
		if a.quiet = quiet; a.quiet || a.disabled {
			a.release()
			continue
		}
		if !as.isListening {
			a.catchUp()
		}
		for _, key := range as.controls.changes {
			a.handle(key)
		}
	}
	as.isListening = true
}

func (as *actions) class() api.Class {
	return api.Class{Name: "InputActions", Doc: "The actions of inputs.json. They are quiet while a text field has the focus.", Global: true, Members: []api.Member{
		{Name: "FindAction", Signature: "(name: string): InputAction?", Doc: "The action of this name, or nil.", Run: func(L *lua.LState) int {
			vm.Charge(L, len(as.list))
			for _, a := range as.list {
				if a.name == L.CheckString(2) {
					return api.Result(L, a.object)
				}
			}
			return api.Result(L, lua.LNil)
		}},
	}}
}

func (as *actions) actionClass() api.Class {
	return api.Class{Name: "InputAction", Doc: "Keys, buttons and sticks under one name. It starts enabled.", Members: []api.Member{
		{Name: "IsPressed", Signature: "(): boolean", Doc: "Whether any of its bindings is down.", Run: func(L *lua.LState) int {
			return api.Result(L, lua.LBool(len(api.Self[action](L).down) > 0))
		}},
		{Name: "ReadValue", Signature: "(): number", Doc: "How far it is pushed, from 0 to 1. A stick's x or y starts at -1.", Run: func(L *lua.LState) int {
			a := api.Self[action](L)
			vm.Charge(L, len(a.bindings)*bindingCost)
			return api.Number(L, a.value())
		}},
		{Name: "ReadVector2", Signature: "(): Vector2", Doc: "Where its stick or d-pad points, with y up and a length of at most 1.", Run: func(L *lua.LState) int {
			a := api.Self[action](L)
			vm.Charge(L, len(a.bindings)*bindingCost)
			x, y := a.vector()
			return api.Result(L, values.New(L, values.Vector2{X: x, Y: y}))
		}},
		{Name: "OnPerformed", Signature: "(fn: fun()): Subscription", Doc: "Calls fn when it goes down.", Run: func(L *lua.LState) int {
			return as.subscribe(L, &api.Self[action](L).performed)
		}},
		{Name: "OnCanceled", Signature: "(fn: fun()): Subscription", Doc: "Calls fn when it is let go.", Run: func(L *lua.LState) int {
			return as.subscribe(L, &api.Self[action](L).canceled)
		}},
		{Name: "Enable", Signature: "()", Doc: "Makes it hear input again.", Run: func(L *lua.LState) int {
			api.Self[action](L).disabled = false
			return 0
		}},
		{Name: "Disable", Signature: "()", Doc: "Lets it go, and makes it ignore input.", Run: func(L *lua.LState) int {
			a := api.Self[action](L)
			vm.Charge(L, len(a.canceled))
			a.disabled = true
			a.release()
			return 0
		}},
	}}
}

func (as *actions) subscribe(L *lua.LState, list *[]*modscript.Subscription) int {
	vm.Charge(L, len(*list))
	s := as.script.Callbacks.Subscribe(L, L.CheckFunction(2))
	*list = append(slices.DeleteFunc(*list, func(s *modscript.Subscription) bool { return !s.Active() }), s)
	return api.Result(L, s.Value())
}
