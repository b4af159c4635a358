package modscript

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxNameBytes bounds the name of a command or an event.
const maxNameBytes = 256

// commandBytes is where copying a command's parameters gives up. The host holds the
// command against the game's exact limit. That is a server's word, so it has a ceiling.
func (h *Half) commandBytes() int {
	const least, most = 16 << 10, 1 << 20
	if h.config.CommandBytes == nil {
		return least
	}
	return min(max(h.config.CommandBytes(), least), most)
}

func checkName(L *lua.LState, method string) string {
	name := L.ToString(2)
	if len(name) > maxNameBytes {
		api.Raisef(L, "%s: a name has at most %d bytes", method, maxNameBytes)
	}
	return name
}

func (h *Half) sendCommand(L *lua.LState) int {
	name := checkName(L, "Commands:Send")
	title := fmt.Sprintf("command %.64q", name)
	if options, isTable := L.Get(4).(*lua.LTable); isTable {
		payForWalk(L, options)
	}
	onResult := sendOptions.Options(L, title, L.Get(4)).Function("onResult")
	params, err := h.params(L, L.Get(3))
	if err != nil {
		api.Raisef(L, "%s: %w", title, err)
	}
	vm.Charge(L, sendCost)
	done := h.outcome(L, title, onResult)
	if err := h.config.SendCommand(name, params, done); err != nil {
		done(err)
	}
	return 0
}

// payForWalk charges for the holes and the deleted keys that vm.Pairs passes for free.
func payForWalk(L *lua.LState, table *lua.LTable) {
	for key, _ := vm.Next(L, table, lua.LNil); key != lua.LNil; key, _ = vm.Next(L, table, key) {
		vm.Charge(L, 1)
	}
}

func (h *Half) params(L *lua.LState, table lua.LValue) (map[string]any, error) {
	if table == lua.LNil {
		return map[string]any{}, nil
	}
	c := copier{l: L, limit: h.commandBytes(), object: func(lv lua.LValue) (any, error) {
		if e := EntityOf(lv); e != ecs.None {
			return e, nil
		}
		return h.face.Plain(L, lv)
	}}
	data, size, err := c.all(table)
	if err != nil {
		return nil, err
	}
	vm.Charge(L, size/64)
	params, named := data.(map[string]any)
	if !named {
		return nil, errors.New("parameters are given by name, as in { power = 1 }")
	}
	return params, nil
}

// outcome returns what hears a command's result. Without onResult, a refusal is a warning.
func (h *Half) outcome(L *lua.LState, title string, onResult *lua.LFunction) func(error) {
	if onResult == nil {
		file, line := vm.Where(L)
		return func(err error) {
			if err != nil && h.ended == nil {
				h.complain(h.line(file, line, fmt.Sprintf("%s was refused: %v", title, err)))
			}
		}
	}
	s := h.Subscribe(L, onResult)
	s.once = true
	return func(err error) {
		result := []lua.LValue{lua.LTrue}
		if err != nil {
			result = []lua.LValue{lua.LFalse, lua.LString(err.Error())}
		}
		if h.ended == nil {
			h.posted.push(s.call(result)) // never dropped: maxSubscriptions bounds these
		}
	}
}
