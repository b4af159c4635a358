package modscript

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxNameBytes bounds the name of a command or an event.
const maxNameBytes = 256

var sendOptions = api.Class{Name: "SendOptions", Doc: "How a command is sent.", Members: []api.Member{
	{Name: "onResult", Signature: "fun(ok: boolean, reason: string?)", Doc: "Hears whether the command ran."},
}}

// commands sends a script's commands to the game, and reports their results to the script.
type commands struct {
	callbacks *Callbacks
	world     *ecsbind.World
	submit    func(name string, params map[string]any, done func(error)) error
	limit     func() int // the game's limit on the bytes of a command
}

func (c *commands) class() api.Class {
	return api.Class{Name: "Commands", Doc: "Requests to the game.", Global: true, Members: []api.Member{
		{Name: "Send", Signature: "(name: string, params?: table, options?: SendOptions)", Run: c.send,
			Doc: "Sends a command as the player. Without onResult, a refusal is printed."},
	}}
}

func checkName(L *lua.LState, method string) string {
	name := L.ToString(2)
	if len(name) > maxNameBytes {
		api.Raisef(L, "%s: a name has at most %d bytes", method, maxNameBytes)
	}
	return name
}

func (c *commands) send(L *lua.LState) int {
	name := checkName(L, "Commands:Send")
	title := fmt.Sprintf("command %.64q", name)
	if options, isTable := L.Get(4).(*lua.LTable); isTable {
		chargeIteration(L, options)
	}
	onResult := sendOptions.Options(L, title, L.Get(4)).Function("onResult")
	params, err := c.params(L, L.Get(3))
	if err != nil {
		api.Raisef(L, "%s: %w", title, err)
	}
	vm.Charge(L, sendCost)
	done := c.resultHandler(L, title, onResult)
	if err := c.submit(name, params, done); err != nil {
		done(err)
	}
	return 0
}

// chargeIteration charges for a table's holes and deleted keys, which vm.Pairs skips for free.
func chargeIteration(L *lua.LState, table *lua.LTable) {
	for key, _ := vm.Next(L, table, lua.LNil); key != lua.LNil; key, _ = vm.Next(L, table, key) {
		vm.Charge(L, 1)
	}
}

func (c *commands) params(L *lua.LState, table lua.LValue) (map[string]any, error) {
	if table == lua.LNil {
		return map[string]any{}, nil
	}
	// The limit here only keeps the copy small; submit enforces the game's exact limit. A client gets the game's
	// limit from a server that it does not trust, so the limit here is capped.
	const least, most = 16 << 10, 1 << 20
	copier := copier{l: L, limit: min(max(c.limit(), least), most), object: func(lv lua.LValue) (any, error) {
		if e := entityOf(lv); e != ecs.None {
			return e, nil
		}
		return c.world.ToGo(L, lv)
	}}
	data, size, err := copier.all(table)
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

// resultHandler returns the function that passes a command's result to onResult. If
// onResult is nil, the function prints a refusal as a warning instead.
func (c *commands) resultHandler(L *lua.LState, title string, onResult *lua.LFunction) func(error) {
	if onResult == nil {
		file, line := vm.Where(L)
		return func(err error) {
			if console := c.callbacks.console; err != nil && !c.callbacks.closed {
				console.warn(console.format(file, line, fmt.Sprintf("%s was refused: %v", title, err)))
			}
		}
	}
	s := c.callbacks.Subscribe(L, onResult)
	s.once = true
	return func(err error) {
		result := []lua.LValue{lua.LTrue}
		if err != nil {
			result = []lua.LValue{lua.LFalse, lua.LString(err.Error())}
		}
		if !c.callbacks.closed {
			c.callbacks.posted.push(s.call(result)) // A result is never dropped; maxSubscriptions bounds their number.
		}
	}
}
