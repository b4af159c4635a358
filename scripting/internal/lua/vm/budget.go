package vm

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// maxCharge caps a single charge. The cap is larger than any budget, and far too small to overflow an int64.
const maxCharge = 1 << 60

// A meter holds the instruction budget of the current run or task. Outside a run or a task the budget is empty, so
// no script runs unmetered.
type meter struct {
	budget, left int64   // left is negative for a debt
	fatal        *Error  // Once this is set, every further instruction fails.
	unspent      int64   // what was left at the fatal error
	worker       *worker // the task's worker; nil in a run, where running out is an overrun
}

// A thread is one Lua stack, connected to its state's meter. It implements context.Context because gopher-lua calls
// its context's Done before every instruction, which gives the meter a hook.
type thread struct {
	*threadFields
	state     *State
	l         *lua.LState
	numbers   []float64  // the block that new numbers go into
	coroutine *coroutine // nil for the main thread and for a task's
	innerRuns int        // how many runs are open on this stack; a coroutine must not yield out of a run
}

func (s *State) attach(L *lua.LState) *thread {
	t := &thread{threadFields: fieldsOf(L), state: s, l: L}
	t.alloc.size = s.memory.numberBlock
	L.SetContext(t)
	t.startWithStretch()
	L.Panic = throwTop
	return t
}

func threadOf(L *lua.LState) *thread { return L.Context().(*thread) }
func stateOf(L *lua.LState) *State   { return threadOf(L).state }

// Done counts the instruction that is about to run, or runs a stretch of instructions if that one is a NOP. It
// always returns nil. It stops a script by raising an error, and suspends a script by blocking.
func (t *thread) Done() <-chan struct{} {
	f := t.currentFrame
	code := f.Fn.Proto.Code[f.Pc-1]
	if int(code>>opcodeShift) == lua.OP_NOP {
		f.Pc--
		t.runStretch(nil)
		return nil
	}
	t.charge(1)
	if surcharge := surcharges[code>>opcodeShift]; surcharge != nil {
		surcharge(t, f, code)
	}
	return nil
}

func (*thread) Err() error                  { return nil }
func (*thread) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*thread) Value(any) any               { return nil }

// Charge counts work that a binding does in Go as that many instructions. Call it
// before the work. Past the budget it raises the overrun; in a [Task] it waits
// for later resumes instead, and the world may have changed when it returns.
func Charge(L *lua.LState, instructions int) {
	threadOf(L).charge(int(min(max(int64(instructions), 0), maxCharge)))
}

func (t *thread) charge(instructions int) {
	m := &t.state.meter
	if m.left -= int64(instructions); m.left < 0 {
		t.runOut()
	}
}

// runOut handles an empty budget. A run ends with an error. A task is suspended until the budgets of later resumes
// have covered what it overspent.
func (t *thread) runOut() {
	m := &t.state.meter
	if m.fatal == nil && m.worker != nil {
		m.worker.park()
	} else if m.fatal == nil {
		t.abort(ErrOverrun, fmt.Sprintf("more than %d instructions; is there an endless loop?", m.budget))
	}
	t.state.raiseFatal(t.l)
}

// abort ends the run with an error that no script can catch.
func (t *thread) abort(cause error, detail string) {
	if m := &t.state.meter; m.fatal == nil {
		m.unspent = m.left
		m.fatal = errorHere(t.l, fmt.Sprintf("%v: %s", cause, detail), cause)
	}
	t.state.raiseFatal(t.l)
}

// raiseFatal raises the fatal error of the run, if it has one. Whatever catches errors calls
// raiseFatal, so that no script can catch a fatal error.
func (s *State) raiseFatal(L *lua.LState) {
	if m := &s.meter; m.fatal != nil {
		m.left = -1
		raise(L, m.fatal)
	}
}
