package vm

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// maxCharge is more than any budget, and far from overflowing.
const maxCharge = 1 << 60

// meter is the budget of the current run or task. Outside of those nothing is
// left, so no script runs unmetered.
type meter struct {
	budget, left int64   // left is negative for a debt
	verdict      *Error  // once set, every further instruction fails
	unspent      int64   // what was left at the verdict
	worker       *worker // where to park; nil if running out is an overrun
	shortcut     *Shortcut
}

// A sensor connects one thread to its state's meter. It poses as a context
// because gopher-lua asks its context for Done before every instruction.
type sensor struct {
	*thread
	state     *State
	l         *lua.LState
	numbers   numberMaker
	coroutine *coroutine // nil for the main thread and for a task's
	innerRuns int        // a coroutine must not yield out of one, whose meter is its own
}

func (s *State) attach(L *lua.LState) *sensor {
	t := &sensor{thread: inside(L), state: s, l: L, numbers: numbersOf(L)}
	t.alloc.size = s.memory.numberBlock
	L.SetContext(t)
	return t
}

func sensorOf(L *lua.LState) *sensor { return L.Context().(*sensor) }
func stateOf(L *lua.LState) *State   { return sensorOf(L).state }

// Done counts the instruction that is about to run. It is never done: it stops
// a script by raising an error, and suspends one by not returning yet.
func (t *sensor) Done() <-chan struct{} {
	m := &t.state.meter
	if m.left--; m.left < 0 {
		t.runOut()
	}
	f := t.currentFrame
	code := f.Fn.Proto.Code[f.Pc-1]
	if surcharge := surcharges[code>>opcodeShift]; surcharge != nil {
		surcharge(t, f, code)
	}
	return nil
}

func (*sensor) Err() error                  { return nil }
func (*sensor) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*sensor) Value(any) any               { return nil }

// Charge counts work that a binding does in Go as that many instructions. Call it
// before the work. Past the budget it raises the overrun; in a [Task] it waits
// for later resumes instead, and the world may have changed when it returns.
func Charge(L *lua.LState, instructions int) {
	sensorOf(L).charge(int(min(max(int64(instructions), 0), maxCharge)))
}

func (t *sensor) charge(instructions int) {
	m := &t.state.meter
	if m.left -= int64(instructions); m.left < 0 {
		t.runOut()
	}
}

// runOut returns only once a later resume has paid the debt.
func (t *sensor) runOut() {
	m := &t.state.meter
	if m.verdict == nil && m.worker != nil {
		m.worker.park()
	} else if m.verdict == nil {
		t.condemn(ErrOverrun, fmt.Sprintf("more than %d instructions; is there an endless loop?", m.budget))
	}
	t.state.passOnVerdict(t.l)
}

// condemn ends the run with an error that no script can catch.
func (t *sensor) condemn(cause error, detail string) {
	if m := &t.state.meter; m.verdict == nil {
		m.unspent = m.left
		m.verdict = errorHere(t.l, fmt.Sprintf("%v: %s", cause, detail), cause)
	}
	t.state.passOnVerdict(t.l)
}

// passOnVerdict keeps whatever catches errors from catching a verdict.
func (s *State) passOnVerdict(L *lua.LState) {
	if m := &s.meter; m.verdict != nil {
		m.left = -1
		raise(L, m.verdict)
	}
}
