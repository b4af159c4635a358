package frontend

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
	"github.com/tickwire/tickwire/scripting/module"
)

// actions holds the input actions of one instance, which inputs.json declares.
type actions struct {
	*environment
	list []*action
}

func (as *actions) declare() {
	for _, declared := range as.module.Actions {
		a := &action{Action: declared}
		a.object = as.object("InputAction", a)
		as.list = append(as.list, a)
	}
}

type action struct {
	module.Action
	object              lua.LValue
	disabled            bool
	down                []string // the paths of its keys that are down
	performed, canceled []*modscript.Subscription
}

func (a *action) handleKeys(keys []Key) {
	for _, key := range keys {
		path := strings.ToLower(key.Path)
		isBound := slices.ContainsFunc(a.Bindings, func(binding string) bool { return covers(strings.ToLower(binding), path) })
		switch {
		case !isBound || key.Down == slices.Contains(a.down, path):
		case key.Down:
			if a.down = append(a.down, path); len(a.down) == 1 {
				a.post(a.performed)
			}
		case len(a.down) == 1:
			a.release()
		default:
			a.down = slices.DeleteFunc(a.down, func(other string) bool { return other == path })
		}
	}
}

// covers reports whether a binding matches a key. Both must be in lower case.
func covers(binding, key string) bool {
	const keyboard = "<keyboard>/"
	switch name := strings.TrimPrefix(binding, keyboard); name {
	case "anykey":
		return strings.HasPrefix(key, keyboard)
	case "shift", "ctrl", "alt":
		return key == binding || key == keyboard+"left"+name || key == keyboard+"right"+name
	}
	return key == binding
}

func (a *action) release() {
	if len(a.down) > 0 {
		a.down = nil
		a.post(a.canceled)
	}
}

func (a *action) post(subscriptions []*modscript.Subscription) {
	for _, s := range subscriptions {
		s.Post()
	}
}

func (as *actions) class() api.Class {
	return api.Class{Name: "InputActions", Doc: "The actions of inputs.json. They are quiet while a text field has the focus.", Global: true, Members: []api.Member{
		{Name: "FindAction", Signature: "(name: string): InputAction?", Doc: "The action of this name, or nil.", Run: func(L *lua.LState) int {
			vm.Charge(L, len(as.list))
			for _, a := range as.list {
				if a.Name == L.CheckString(2) {
					return api.Result(L, a.object)
				}
			}
			return api.Result(L, lua.LNil)
		}},
	}}
}

func (as *actions) actionClass() api.Class {
	return api.Class{Name: "InputAction", Doc: "Keys and buttons under one name. It starts enabled.", Members: []api.Member{
		{Name: "IsPressed", Signature: "(): boolean", Doc: "Whether any of its bindings is down.", Run: func(L *lua.LState) int {
			return api.Result(L, lua.LBool(len(api.Self[action](L).down) > 0))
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
