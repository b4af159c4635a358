package modscript

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// clockCheckInterval is how many instructions run between two readings of the wall clock.
	clockCheckInterval = 5000
	// perMicrosecond is the number of instructions that a script gets for each microsecond of a time limit. No
	// machine is this fast, so the instructions run out before the time only if the wall clock is stopped or has
	// a low resolution.
	perMicrosecond = 200
)

// Budget limits the work of a script in one step, which is a tick on the server or a frame on the client. The
// zero value means vm.ModuleBudget instructions.
type Budget struct {
	Instructions int64         // if 0 and Time is set, only the time counts
	Time         time.Duration // on the wall clock; 0 means no limit
}

// String returns the limit as text for a console message.
func (b Budget) String() string {
	if b.Time > 0 {
		return b.Time.String()
	}
	return fmt.Sprintf("%d instructions", b.Instructions)
}

// A meter tracks how much of the current step's budget remains.
type meter struct {
	Budget
	state   *vm.State
	left    int64 // instructions that have not been granted to the running task
	started time.Time
}

func (m *meter) beginStep(b Budget) {
	m.Budget = b
	if b.Time > 0 {
		m.started = time.Now()
	}
	switch {
	case b.Instructions > 0:
	case b.Time > 0:
		m.Instructions = max(b.Time.Microseconds()*perMicrosecond, clockCheckInterval)
	default:
		m.Instructions = vm.ModuleBudget
	}
	m.left = m.Instructions
}

// take grants instructions to the script, or returns 0 if the budget is spent. The
// first call in a step always grants some, so that the script makes progress.
func (m *meter) take() int64 {
	n := max(m.left, 0)
	if m.Time > 0 {
		if n < m.Instructions && m.timeLeft() == 0 {
			return 0
		}
		n = min(n, clockCheckInterval)
	}
	m.left -= n
	return n
}

func (m *meter) used() int64 { return m.Instructions - max(m.left, 0) }

func (m *meter) instructionsLeft() float64 { return float64(m.left + m.state.Left()) }

// timeLeft returns the fraction of the time limit that remains.
func (m *meter) timeLeft() float64 {
	if m.Time <= 0 {
		return 1
	}
	return max(1-float64(time.Since(m.started))/float64(m.Time), 0)
}

func (m *meter) class() api.Class {
	return api.Class{Name: "CpuLimit", Doc: "The budget of this tick or frame. Past it, the script is suspended.", Global: true, Members: []api.Member{
		{Name: "CpuCycleLimit", Signature: "integer", Doc: "The instructions that the script may run.",
			Run: func(L *lua.LState) int { return api.Number(L, m.Instructions) }},
		{Name: "RemainingCpuCycles", Signature: "integer", Doc: "The instructions that are left.",
			Run: func(L *lua.LState) int { return api.Number(L, m.instructionsLeft()) }},
		{Name: "RemainingCpuTime", Signature: "number", Doc: "The part of the budget that is left, from 0 to 1.",
			Run: func(L *lua.LState) int {
				return api.Number(L, min(m.instructionsLeft()/float64(m.Instructions), m.timeLeft()))
			}},
	}}
}
