package modscript

import (
	"cmp"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// timerTolerance keeps a timer from missing its tick through rounding errors in a sum of deltas.
const timerTolerance = 1e-7

// A scheduler runs a script's timers, and its callbacks for every tick or frame.
type scheduler struct {
	callbacks *Callbacks
	clock     *clock

	timers, everyStep subscribers
}

func (s *scheduler) class() api.Class {
	const each, timed = "(callback: fun()): Subscription", "(seconds: number, callback: fun()): Subscription"
	return api.Class{Name: "Scheduler", Doc: "Runs functions later.", Global: true, Members: []api.Member{
		{Name: "OnFrame", Signature: each, Run: s.onStep, Side: api.Client, Doc: "Runs a function in every frame."},
		{Name: "OnTick", Signature: each, Run: s.onStep, Side: api.Server, Doc: "Runs a function in every tick, before the game's systems."},
		{Name: "OnInterval", Signature: timed, Run: s.addTimer(false), Doc: "Runs a function again and again, at most once in a tick or frame."},
		{Name: "Schedule", Signature: timed, Run: s.addTimer(true), Doc: "Runs a function once, after a delay."},
	}}
}

func (s *scheduler) onStep(L *lua.LState) int {
	return s.everyStep.add(L, s.callbacks.Subscribe(L, L.ToFunction(2)))
}

// addTimer returns the method Schedule or OnInterval.
func (s *scheduler) addTimer(once bool) lua.LGFunction {
	return func(L *lua.LState) int {
		seconds := float64(L.ToNumber(2))
		if seconds < 0 || math.IsNaN(seconds) {
			api.Raisef(L, "Scheduler: the seconds must be 0 or more, not %s", vm.FormatNumber(seconds))
		}
		timer := s.callbacks.Subscribe(L, L.ToFunction(3))
		timer.once, timer.interval, timer.due = once, seconds, s.clock.timers+seconds
		return s.timers.add(L, timer)
	}
}

func (s *scheduler) plan() {
	round := s.callbacks.round
	if len(s.timers) > 0 {
		round.add(s.runTimers)
	}
	if len(s.everyStep) > 0 {
		round.add(func(*lua.LState) { round.callEach(s.everyStep.prune(), nil) })
	}
}

// runTimers calls each timer that is due, once. Intervals that were missed are skipped.
func (s *scheduler) runTimers(L *lua.LState) {
	isDue := func(timer *Subscription) bool { return timer.due <= s.clock.timers+timerTolerance }
	due := s.timers.filter(L, isDue)
	slices.SortStableFunc(due, func(a, b *Subscription) int { return cmp.Compare(a.due, b.due) })
	for _, timer := range due {
		if timer.due += timer.interval; isDue(timer) {
			timer.due = s.clock.timers + timer.interval
		}
	}
	s.callbacks.round.callEach(due, nil)
}
