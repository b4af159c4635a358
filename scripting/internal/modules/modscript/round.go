package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// callCost is the charge, in instructions, for calling a script's callback.
const callCost = 8

// A job is one item of a round's work. It may end by scheduling callbacks with callEach.
type job = func(L *lua.LState)

// A round is a list of jobs, which run in a Lua task that can be suspended. An error
// ends the task, so the round keeps its position outside the task, and a new task
// continues after the callback that failed.
type round struct {
	jobs []job
	next int

	callees   subscribers // the callbacks that the latest job has scheduled and that have not run yet
	arguments func(L *lua.LState) (pushed int)

	task   *vm.Task
	thread *lua.LState // the Lua thread of the task
}

func (r *round) reset() {
	clear(r.jobs)
	r.jobs, r.next = r.jobs[:0], 0
}

func (r *round) add(j job) { r.jobs = append(r.jobs, j) }

func (r *round) done() bool { return r.task == nil && r.next == len(r.jobs) && len(r.callees) == 0 }

// callEach schedules callbacks to run before the next job. Unless arguments is nil, it
// pushes fresh arguments for each callback.
func (r *round) callEach(callees subscribers, arguments func(*lua.LState) int) {
	r.callees, r.arguments = callees, arguments
}

// resume runs the round until it is done, fails, or has used up the given number of instructions.
func (r *round) resume(state *vm.State, instructions int64) error {
	if r.task == nil {
		r.task = state.Start(r.run)
	}
	done, err := r.task.Resume(instructions)
	if done {
		r.task, r.thread = nil, nil
	}
	return err
}

// where returns the file and line that the script has reached, or "", 0 between callbacks.
func (r *round) where() (file string, line int) {
	if r.thread == nil {
		return "", 0
	}
	return vm.Where(r.thread)
}

func (r *round) run(L *lua.LState) {
	r.thread = L
	// The memory that a job allocates counts as in use until its Lua call frame returns, so each job gets its own frame.
	frame := L.NewFunction(r.advance)
	for len(r.callees) > 0 || r.next < len(r.jobs) {
		L.Push(frame)
		L.Call(0, 0)
	}
	r.arguments = nil
}

// advance runs one scheduled callback, or else the next job.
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
