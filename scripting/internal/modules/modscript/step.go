package modscript

import (
	"errors"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// slice is how many instructions run between two looks at the wall clock.
	slice = 5000
	// perMicrosecond is more instructions than a machine runs, so that the wall clock
	// decides. The count ends a step where that clock stands still or is coarse.
	perMicrosecond = 200
	// errorCost is the charge for describing and reporting a callback's error.
	errorCost = 500
)

// Budget limits one step. The zero value means vm.ModuleBudget.
type Budget struct {
	Instructions int64         // 0 with Time means as many as could fit
	Time         time.Duration // on the wall clock; 0 means no limit
}

// Report says how a step went.
type Report struct {
	Used      int64 // instructions
	Suspended bool  // work is left for the next step
}

// A meter is what remains of a step's budget.
type meter struct {
	Budget
	left    int64 // but for what the running task has been given
	started time.Time
}

func newMeter(b Budget) meter {
	m := meter{Budget: b}
	if b.Time > 0 {
		m.started = time.Now()
	}
	switch {
	case b.Instructions > 0:
	case b.Time > 0:
		m.Instructions = max(b.Time.Microseconds()*perMicrosecond, slice)
	default:
		m.Instructions = vm.ModuleBudget
	}
	m.left = m.Instructions
	return m
}

// take returns the instructions for the next resume, or 0. The first always gets some.
func (m *meter) take() int64 {
	n := max(m.left, 0)
	if m.Time > 0 {
		if n < m.Instructions && m.timeLeft() == 0 {
			return 0
		}
		n = min(n, slice)
	}
	m.left -= n
	return n
}

// timeLeft is a fraction.
func (m *meter) timeLeft() float64 {
	if m.Time <= 0 {
		return 1
	}
	return max(1-float64(time.Since(m.started))/float64(m.Time), 0)
}

// Step does one tick's or frame's work: the top level if that is still to run, then
// a round. A callback's error goes to the console. An error at the top level, or
// running out of memory, ends the half: Step then returns an error, now and ever
// after, which reads as a console line but has not been printed. It wraps a *vm.Error.
func (h *Half) Step(budget Budget) (Report, error) {
	if h.ended != nil {
		return Report{}, h.ended
	}
	h.begin(budget)
	if h.config.Side == api.Client {
		h.now += h.clock.Delta
	}
	if !h.loaded {
		h.work()
	}
	if h.loaded && h.ended == nil {
		if h.round.done() {
			h.plan()
		}
		h.work()
	}
	return h.finish()
}

// Load is Step for the top level alone. It lets a host try new code before it replaces the old.
func (h *Half) Load(budget Budget) (Report, error) {
	if h.ended != nil || h.loaded {
		return Report{}, h.ended
	}
	h.begin(budget)
	h.work()
	return h.finish()
}

func (h *Half) begin(budget Budget) {
	h.steps++
	h.clock, h.meter, h.sent = h.config.Clock(), newMeter(budget), traffic{}
	if h.config.Side == api.Server {
		h.now = h.clock.Seconds
	}
	h.refillConsole()
	h.config.Controls.keepTargetIf(h.face.Exists)
}

func (h *Half) finish() (Report, error) {
	report := Report{Used: h.meter.Instructions - max(h.meter.left, 0), Suspended: h.ended == nil && !h.round.done()}
	if report.Suspended {
		h.warnOfSuspension()
	}
	return report, h.ended
}

// work goes on with the round until that is done or the budget is spent. An error
// ends a task, and the next one takes the round up after the callback that failed.
func (h *Half) work() {
	r := &h.round
	for h.ended == nil && !r.done() {
		granted := h.meter.take()
		if granted == 0 {
			return
		}
		if r.task == nil {
			r.task = h.state.Start(r.run)
		}
		done, err := r.task.Resume(granted)
		h.meter.left += granted - h.state.Used()
		if done {
			r.task, r.thread = nil, nil
		}
		if err != nil {
			h.fail(err)
		}
	}
}

func (h *Half) fail(err error) {
	located := h.locate(err)
	if !h.loaded || errors.Is(err, vm.ErrMemory) {
		h.end(located)
		return
	}
	h.meter.left -= errorCost
	h.complain(located.Error())
}

func (h *Half) cycleLimit(L *lua.LState) int { return number(L, float64(h.meter.Instructions)) }

func (h *Half) cyclesLeft() float64 { return float64(h.meter.left + h.state.Left()) }

func (h *Half) remainingCycles(L *lua.LState) int { return number(L, h.cyclesLeft()) }

func (h *Half) remainingTime(L *lua.LState) int {
	return number(L, min(h.cyclesLeft()/float64(h.meter.Instructions), h.meter.timeLeft()))
}

func number(L *lua.LState, n float64) int { return api.Result(L, lua.LNumber(n)) }
