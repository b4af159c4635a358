package vm

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// meter is the budget of the current run. It poses as a context because
// gopher-lua asks its context for Done before every instruction. Outside a
// run nothing is left, so no script runs unmetered.
type meter struct {
	state        *State
	budget, left int64
	overrun      *Error // once set, every further instruction of the run fails
	shortcut     *Shortcut
}

var exhausted = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

func (m *meter) Done() <-chan struct{} {
	if m.left--; m.left >= 0 {
		if m.shortcut != nil {
			m.shortcut.step()
		}
		return nil
	}
	m.exhaust()
	return exhausted
}

func (m *meter) Err() error {
	if m.overrun != nil {
		return ErrOverrun
	}
	return nil
}

func (*meter) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*meter) Value(any) any               { return nil }

func (m *meter) exhaust() {
	m.left = -1
	if m.overrun == nil {
		message := fmt.Sprintf("%v: more than %d instructions; is there an endless loop?", ErrOverrun, m.budget)
		m.overrun = errorHere(m.state.L.G.CurrentThread, message, ErrOverrun)
	}
}

// passOnOverrun keeps whatever catches errors from catching an overrun.
func (m *meter) passOnOverrun(L *lua.LState) {
	if m.overrun != nil {
		raise(L, m.overrun)
	}
}

// Charge counts work that a binding does in Go as that many instructions. Past
// the budget it raises the overrun, so call it before the work.
func Charge(L *lua.LState, instructions int) {
	m := &stateOf(L).meter
	if int64(instructions) > m.left {
		m.exhaust()
		m.passOnOverrun(L)
	}
	m.left -= int64(max(instructions, 0))
}
