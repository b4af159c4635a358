package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// callCost is the charge for calling back into a script.
const callCost = 8

// A job is a part of a round. It may end by naming callbacks with callEach.
type job = func(L *lua.LState)

// A round keeps its place outside its task, so that it outlasts an error.
type round struct {
	jobs []job
	next int

	callees   subscribers // that the latest job has named, and that are still to be called
	arguments func(L *lua.LState) (pushed int)

	task   *vm.Task
	thread *lua.LState // the task's
}

func (r *round) add(j job) { r.jobs = append(r.jobs, j) }

func (r *round) done() bool { return r.task == nil && r.next == len(r.jobs) && len(r.callees) == 0 }

// callEach has these called next, each with arguments of its own. Nil means none.
func (r *round) callEach(callees subscribers, arguments func(*lua.LState) int) {
	r.callees, r.arguments = callees, arguments
}

func (r *round) run(L *lua.LState) {
	r.thread = L
	// What a job allocates counts as live until its frame returns, so each gets one.
	frame := L.NewFunction(r.advance)
	for len(r.callees) > 0 || r.next < len(r.jobs) {
		L.Push(frame)
		L.Call(0, 0)
	}
	r.arguments = nil
}

func (r *round) advance(L *lua.LState) int {
	if len(r.callees) == 0 {
		r.next++
		r.jobs[r.next-1](L)
		return 0
	}
	s := r.callees[0]
	r.callees = r.callees[1:]
	if vm.Charge(L, callCost); !s.Active() {
		return 0
	}
	L.Push(s.fn)
	if s.once {
		s.Cancel()
	}
	pushed := 0
	if r.arguments != nil {
		pushed = r.arguments(L)
	}
	L.Call(pushed, 0)
	return 0
}

// plan lays out a round. What arrives during it waits for the next, so that no
// flood keeps OnTick from its turn.
func (h *Half) plan() {
	r := &h.round
	clear(r.jobs)
	r.jobs, r.next = r.jobs[:0], 0
	for range h.posted.items {
		r.add(h.runPosted)
	}
	if len(h.receivers.prune()) > 0 {
		for range h.inbox.items {
			r.add(h.deliver)
		}
	}
	h.planChanges()
	if len(h.timers) > 0 {
		r.add(h.runTimers)
	}
	if len(h.steppers) > 0 {
		r.add(h.runSteppers)
	}
}
