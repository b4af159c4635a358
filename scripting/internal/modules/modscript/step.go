package modscript

import (
	"errors"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// errorCost is the charge, in instructions, for reporting a callback's error.
	errorCost = 500
	// A top level that still runs after stallSeconds is named on the console, and again every stallRepeatSeconds.
	// It is not ended, since it may only be slow.
	stallSeconds, stallRepeatSeconds = 1, 10
)

// Report describes what a script did in one call of Step or Load.
type Report struct {
	Used      int64 // instructions
	Suspended bool  // the budget ran out, and work is left for the next step
}

// Step does the work of one tick or frame: the rest of the top level, if any, and then a round of callbacks. A
// callback's error goes to the console. An error at the top level, or running out of memory, ends the script,
// and this and every later Step returns that error. The error wraps a *vm.Error and is formatted as a console
// line, but has not been printed.
func (s *Script) Step(budget Budget) (Report, error) {
	if s.ended != nil {
		return Report{}, s.ended
	}
	s.beginStep(budget)
	s.clock.advanceTimers()
	if !s.loaded {
		s.runRound()
	}
	if s.loaded && s.ended == nil {
		if s.round.done() {
			s.planRound()
		}
		s.runRound()
	}
	return s.endStep()
}

// Load is like Step, but runs only the top level. It lets the caller try a new version of a script before the
// new version replaces the old.
func (s *Script) Load(budget Budget) (Report, error) {
	if s.ended != nil || s.loaded {
		return Report{}, s.ended
	}
	s.beginStep(budget)
	s.runRound()
	return s.endStep()
}

func (s *Script) beginStep(budget Budget) {
	s.clock.beginStep()
	s.meter.beginStep(budget)
	s.Network.beginStep()
	s.console.beginStep()
	s.Controls.keepTargetIf(s.World.Exists)
}

func (s *Script) endStep() (Report, error) {
	s.view.surroundings.endStep()
	report := Report{Used: s.meter.used(), Suspended: s.ended == nil && !s.round.done()}
	if report.Suspended {
		s.console.warnOfSuspension(s.meter.Budget)
		s.warnOfStall()
	}
	return report, s.ended
}

// warnOfStall names the line that a top level has reached, if it has run for long.
func (s *Script) warnOfStall() {
	if s.loaded || s.clock.step == 1 { // The first step's Delta passed before the script began.
		return
	}
	s.loading += s.clock.Delta
	if s.loading >= stallRepeatSeconds || s.loading >= stallSeconds && s.problem == "" {
		s.problem, s.loading = s.console.formatHere(modmsg.StallNotice), 0
		s.console.write(s.problem)
	}
}

// planRound lists the jobs of the next round. Whatever arrives during the round waits
// for the following round, so that a flood of messages cannot starve OnTick.
func (s *Script) planRound() {
	s.round.reset()
	s.Callbacks.plan()
	s.Network.plan()
	s.Events.plan()
	s.scheduler.plan()
}

// runRound continues the round until the round is done or the budget is spent.
func (s *Script) runRound() {
	for s.ended == nil && !s.round.done() {
		granted := s.meter.take()
		if granted == 0 {
			return
		}
		err := s.round.resume(s.State, granted)
		s.meter.left += granted - s.State.Used()
		if err != nil {
			s.fail(err)
		}
	}
}

func (s *Script) fail(err error) {
	located := s.console.locate(err)
	if !s.loaded || errors.Is(err, vm.ErrMemory) {
		s.end(located)
		return
	}
	s.meter.left -= errorCost
	s.problem = located.Error()
	s.console.warn(s.problem)
}
