package modscript

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Bounds on each of a half's two queues.
const (
	maxWaiting       = 1024
	maxWaitingWeight = 1 << 20
)

// A queue holds what waits for a script.
type queue struct {
	items  []waiting
	weight int
}

type waiting struct {
	run    job
	held   []lua.LValue
	weight int // of its plain data in Go's heap
}

func (q *queue) hasRoom(weight int) bool {
	return len(q.items) < maxWaiting && q.weight+weight <= maxWaitingWeight
}

func (q *queue) push(w waiting) { q.items, q.weight = append(q.items, w), q.weight+w.weight }

func (q *queue) pop() job {
	w := q.items[0]
	q.items[0] = waiting{}
	q.items, q.weight = q.items[1:], q.weight-w.weight
	return w.run
}

func (h *Half) runPosted(L *lua.LState) { h.posted.pop()(L) }

func (h *Half) post(w waiting) {
	switch {
	case h.ended != nil:
	case h.posted.hasRoom(w.weight):
		h.posted.push(w)
	default:
		h.Warn(fmt.Sprintf("events are being dropped: at most %d, or %d KiB, can wait for the script", maxWaiting, maxWaitingWeight>>10))
	}
}

// Post has a function called in the next round. If too much waits already, the
// call is dropped and the author is warned.
func (h *Half) Post(fn lua.LValue, args ...lua.LValue) {
	call := append([]lua.LValue{fn}, args...)
	h.post(waiting{held: call, run: func(L *lua.LState) {
		pushAll(L, call)
		vm.Charge(L, callCost)
		L.Call(len(call)-1, 0)
	}})
}

// Do is Post for Go code, which may charge, raise errors and call Lua on the L that
// it gets. From Config.Extend, it runs before the top level and counts as a part of it.
func (h *Half) Do(work func(L *lua.LState)) {
	if h.extending {
		h.round.add(work)
		return
	}
	h.post(waiting{run: work})
}

func pushAll(L *lua.LState, args []lua.LValue) int {
	for _, arg := range args {
		L.Push(arg)
	}
	return len(args)
}
