package modscript

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// What a half may send in one step.
const (
	MaxTables     = 8
	MaxTableBytes = 16 << 10 // in all
)

// sendCost is the charge for handing a message or a command to the host.
const sendCost = 100

// traffic is what has been sent in this step.
type traffic struct{ tables, bytes int }

func (h *Half) sendTable(L *lua.LState) int {
	if err := h.send(L, L.Get(2)); err != nil {
		api.Raisef(L, "Network:SendTable: %w", err)
	}
	return api.Result(L, lua.LTrue)
}

func (h *Half) send(L *lua.LState, table lua.LValue) error {
	if table.Type() != lua.LTTable {
		return fmt.Errorf("expected a table, got %s", api.TypeName(table))
	}
	if h.config.SendTable == nil {
		return errors.New(`this module has no server.lua; write one, and set "IsReflex" in module.json`)
	}
	c := copier{l: L, limit: MaxTableBytes}
	data, size, err := c.all(table)
	if err != nil {
		return err
	}
	vm.Charge(L, sendCost+size/64)
	switch {
	case h.sent.tables == MaxTables:
		return fmt.Errorf("more than %d tables in one %s", MaxTables, h.stepName())
	case h.sent.bytes+size > MaxTableBytes:
		return fmt.Errorf("more than %d KiB in one %s", MaxTableBytes>>10, h.stepName())
	}
	h.sent = traffic{h.sent.tables + 1, h.sent.bytes + size}
	return h.config.SendTable(data)
}

func (h *Half) stepName() string {
	if h.config.Side == api.Client {
		return "frame"
	}
	return "tick"
}

func (h *Half) onTableReceived(L *lua.LState) int {
	return h.receivers.add(L, h.Subscribe(L, L.ToFunction(2)))
}

// Receive takes plain data from the other half, and keeps it until there is a
// receiver. It refuses what SendTable could not have sent, and what there is no room
// for; the author has then been warned.
func (h *Half) Receive(table any) error {
	if h.ended != nil {
		return h.ended
	}
	b := measure(table)
	err := h.admit(table, b)
	if err != nil {
		h.complain(h.line("", 0, "a table from the other half was dropped: "+err.Error()))
		return err
	}
	h.inbox.push(waiting{weight: b.weight, run: func(*lua.LState) {
		h.round.callEach(h.receivers, func(L *lua.LState) int { return api.Result(L, h.face.Lua(L, table)) })
	}})
	return nil
}

func (h *Half) admit(table any, b bulk) error {
	switch table.(type) {
	case []any, map[string]any, map[any]any:
	default:
		return errors.New("it is not a table")
	}
	switch {
	case b.entities > 0:
		return errors.New("it names an entity")
	case b.size > MaxTableBytes:
		return fmt.Errorf("it is larger than %d KiB", MaxTableBytes>>10)
	case !h.inbox.hasRoom(b.weight):
		return errors.New("too many are waiting for Network:OnTableReceived")
	}
	return nil
}

// deliver leaves the message waiting if the last receiver has been canceled.
func (h *Half) deliver(L *lua.LState) {
	if len(h.receivers.prune()) > 0 {
		h.inbox.pop()(L)
	}
}
