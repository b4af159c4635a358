package modscript

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	maxSubscriptions  = 4096
	subscriptionBytes = 192
)

// Callbacks holds a script's active subscriptions, and the calls that wait for its next round.
type Callbacks struct {
	round     *round
	console   *console
	metatable *lua.LTable // of the class Subscription

	active map[*Subscription]struct{}
	posted queue
	closed bool
}

// Subscribe registers a function that a script has passed to a binding as a callback.
func (c *Callbacks) Subscribe(L *lua.LState, fn *lua.LFunction) *Subscription {
	vm.Allocate(L, subscriptionBytes)
	if len(c.active) >= maxSubscriptions {
		api.Raisef(L, "a module may have %d callbacks, timers and unanswered commands at once; cancel those that it no longer needs", maxSubscriptions)
	}
	s := &Subscription{callbacks: c, fn: fn}
	s.userdata = lua.LUserData{Value: s, Metatable: c.metatable}
	c.active[s] = struct{}{}
	return s
}

// Post queues a call of a Lua function for the next round. If the queue is full, the
// call is dropped and the module's author is warned.
func (c *Callbacks) Post(fn *lua.LFunction, args ...lua.LValue) {
	call := append([]lua.LValue{fn}, args...)
	c.post(queuedJob{held: call, run: func(L *lua.LState) {
		pushAll(L, call)
		vm.Charge(L, callCost)
		L.Call(len(call)-1, 0)
	}})
}

func (c *Callbacks) post(j queuedJob) {
	switch {
	case c.closed:
	case c.posted.hasRoom(j.weight):
		c.posted.push(j)
	default:
		c.console.warn(c.console.formatHere(
			fmt.Sprintf("events are being dropped: at most %d, or %d KiB, can wait for the script", maxWaiting, maxWaitingWeight>>10)))
	}
}

func (c *Callbacks) plan() {
	for range c.posted.items {
		c.round.add(c.posted.runNext)
	}
}

func (c *Callbacks) close() { c.closed, c.posted = true, queue{} }

// Holds implements vm.Holder, so that callbacks and their arguments count as the script's memory.
func (c *Callbacks) Holds() (bytes int, held []lua.LValue) {
	for s := range c.active {
		bytes, held = bytes+subscriptionBytes+len(s.event), append(held, s.fn)
	}
	for _, j := range c.posted.items {
		held = append(held, j.held...)
	}
	return bytes, held
}

func pushAll(L *lua.LState, args []lua.LValue) int {
	for _, arg := range args {
		L.Push(arg)
	}
	return len(args)
}
