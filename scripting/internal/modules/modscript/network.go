package modscript

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These limit the Lua tables that a script may send in one tick on the server, or in one frame on the client.
const (
	maxTables     = 8
	maxTableBytes = 16 << 10 // the total size of those tables
)

// sendCost is the charge, in instructions, for sending a table or a command.
const sendCost = 100

// Network carries tables between a script and the other script of its module.
type Network struct {
	callbacks *Callbacks
	clock     *clock
	world     *ecsbind.World
	transmit  func(data any) error

	receivers             subscribers
	inbox                 queue
	sentTables, sentBytes int // what has been sent in this tick or frame
}

func (n *Network) class() api.Class {
	return api.Class{Name: "Network", Doc: "Messages between the module's two halves, ordered and reliable.", Global: true, Members: []api.Member{
		{Name: "SendTable", Signature: "(data: table): boolean", Run: n.sendTable,
			Doc: "Sends a table, without its functions and objects. At most 8 tables and 16 KiB in one tick or frame."},
		{Name: "OnTableReceived", Signature: "(receiver: fun(data: table)): Subscription", Doc: "Adds a receiver. Tables wait until there is one.",
			Run: func(L *lua.LState) int { return n.receivers.add(L, n.callbacks.Subscribe(L, L.ToFunction(2))) }},
	}}
}

func (n *Network) beginStep() { n.sentTables, n.sentBytes = 0, 0 }

func (n *Network) sendTable(L *lua.LState) int {
	if err := n.send(L, L.Get(2)); err != nil {
		api.Raisef(L, "Network:SendTable: %w", err)
	}
	return api.Result(L, lua.LTrue)
}

func (n *Network) send(L *lua.LState, table lua.LValue) error {
	if table.Type() != lua.LTTable {
		return fmt.Errorf("expected a table, got %s", api.TypeName(table))
	}
	if n.transmit == nil {
		return errors.New(`this module has no server.lua; write one, and set "IsReflex" in module.json`)
	}
	c := copier{l: L, limit: maxTableBytes}
	data, size, err := c.all(table)
	if err != nil {
		return err
	}
	vm.Charge(L, sendCost+size/64)
	switch {
	case n.sentTables == maxTables:
		return fmt.Errorf("more than %d tables in one %s", maxTables, n.clock.stepName())
	case n.sentBytes+size > maxTableBytes:
		return fmt.Errorf("more than %d KiB in one %s", maxTableBytes>>10, n.clock.stepName())
	}
	n.sentTables, n.sentBytes = n.sentTables+1, n.sentBytes+size
	return n.transmit(data)
}

// Receive takes a table from the other script, and queues it until there is a receiver. It refuses data that
// SendTable could not have sent, and data for which the queue has no room. Receive prints a warning of each
// refusal to the module's console, so the caller may ignore the error.
func (n *Network) Receive(table any) error {
	if n.callbacks.closed {
		return ErrClosed
	}
	f := measure(table)
	if err := n.admit(table, f); err != nil {
		console := n.callbacks.console
		console.warn(console.format("", 0, "a table from the other half was dropped: "+err.Error()))
		return err
	}
	n.inbox.push(queuedJob{weight: f.weight, run: func(*lua.LState) {
		n.callbacks.round.callEach(n.receivers, func(L *lua.LState) int { return api.Result(L, n.world.ToLua(L, table)) })
	}})
	return nil
}

func (n *Network) admit(table any, f footprint) error {
	switch table.(type) {
	case []any, map[string]any, map[any]any:
	default:
		return errors.New("it is not a table")
	}
	switch {
	case f.entities > 0:
		return errors.New("it names an entity")
	case f.size > maxTableBytes:
		return fmt.Errorf("it is larger than %d KiB", maxTableBytes>>10)
	case !n.inbox.hasRoom(f.weight):
		return errors.New("too many are waiting for Network:OnTableReceived")
	}
	return nil
}

func (n *Network) plan() {
	if len(n.receivers.prune()) > 0 {
		for range n.inbox.items {
			n.callbacks.round.add(n.deliver)
		}
	}
}

// deliver passes the oldest queued table to the receivers. It leaves the table in the queue if the last receiver
// was canceled during this round.
func (n *Network) deliver(L *lua.LState) {
	if len(n.receivers.prune()) > 0 {
		n.inbox.runNext(L)
	}
}
