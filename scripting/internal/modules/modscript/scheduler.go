package modscript

import (
	"cmp"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// rounding keeps a timer from missing its tick by the error in a sum of deltas.
const rounding = 1e-7

func (h *Half) onStep(L *lua.LState) int { return h.steppers.add(L, h.Subscribe(L, L.ToFunction(2))) }

func (h *Half) runSteppers(*lua.LState) { h.round.callEach(h.steppers.prune(), nil) }

// timer returns the method Schedule or OnInterval.
func (h *Half) timer(once bool) lua.LGFunction {
	return func(L *lua.LState) int {
		seconds := float64(L.ToNumber(2))
		if seconds < 0 || math.IsNaN(seconds) {
			api.Raisef(L, "Scheduler: the seconds must be 0 or more, not %s", vm.FormatNumber(seconds))
		}
		s := h.Subscribe(L, L.ToFunction(3))
		s.once, s.interval, s.due = once, seconds, h.now+seconds
		return h.timers.add(L, s)
	}
}

// runTimers calls each timer that is due, once: intervals that were missed are not made up for.
func (h *Half) runTimers(L *lua.LState) {
	due := h.timers.where(L, func(s *Subscription) bool { return s.due <= h.now+rounding })
	slices.SortStableFunc(due, func(a, b *Subscription) int { return cmp.Compare(a.due, b.due) })
	for _, s := range due {
		if s.due += s.interval; s.due <= h.now+rounding {
			s.due = h.now + s.interval
		}
	}
	h.round.callEach(due, nil)
}

// time returns a property of Time.
func (h *Half) time(read func(Clock) float64) lua.LGFunction {
	return func(L *lua.LState) int { return number(L, read(h.clock)) }
}

func (h *Half) secondsToTick(L *lua.LState) int {
	return number(L, math.Round(float64(L.ToNumber(2))*float64(h.clock.TickRate)))
}

func (h *Half) tickToSeconds(L *lua.LState) int {
	return number(L, float64(L.ToNumber(2))/float64(h.clock.TickRate))
}
