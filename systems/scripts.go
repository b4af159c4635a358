package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Scripts holds a simulation's second set of rules, which its scripts declare and a reload
// replaces. They count as declared before the rules of Go code.
type Scripts struct {
	sim   *Simulation
	rules *Rules
}

// Set replaces the scripts' rules. In a started simulation they are checked at once, and
// after an error the old rules stay.
func (s *Scripts) Set(rules *Rules) error {
	err := checkNotFrozen(s.sim.world, "replace the scripts")
	if err == nil && s.sim.started {
		err = s.sim.link(rules)
	}
	if err == nil {
		s.rules = rules
	}
	return err
}

// CheckReload returns an error if the rules in trial could not replace the current scripts' rules right now. The
// new rules must not conflict with the Go rules, and every waiting command must still be able to run.
func (s *Scripts) CheckReload(trial *Scripts) error {
	if s.sim.ticking {
		return errors.New("a room cannot reload during its tick")
	}
	s.sim.drainInbox()
	next, err := s.sim.arrange(trial.rules)
	if err != nil {
		return err
	}
	errs := s.sim.extension.missingReplies(next.commands)
	reported := map[string]bool{}
	for _, q := range slices.Concat(s.sim.commands.waiting, []queuedCommand(s.sim.commands.delayed)) {
		if old := s.sim.linked.commands[q.Name]; old != nil && !q.isReply && !reported[q.Name] {
			if err := q.checkSurvives(old, next.commands[q.Name]); err != nil {
				errs, reported[q.Name] = append(errs, err), true
			}
		}
	}
	return errors.Join(errs...)
}

// checkSurvives returns why a waiting command cannot run under its next definition. It accepts
// a command that the old definition would have refused anyway.
func (q queuedCommand) checkSurvives(old, next *definedCommand) error {
	if _, err := old.parse(q.Params); err != nil || !old.accepts(q.sender()) {
		return nil
	}
	waiting := fmt.Sprintf("command %q is still waiting to run", q.Name)
	if q.due > 0 {
		waiting += fmt.Sprint(" in tick ", q.due)
	}
	if next == nil {
		return at(old.Source, fmt.Errorf("%s, and is no longer defined", waiting))
	}
	if err := q.checkMeansTheSame(old, next); err != nil {
		return at(next.Source, fmt.Errorf("%s, and no longer fits its definition: %w", waiting, err))
	}
	return nil
}

func (q queuedCommand) checkMeansTheSame(old, next *definedCommand) error {
	if !next.accepts(q.sender()) {
		return errors.New("its sender may not send it")
	}
	for _, f := range next.Params.Fields() {
		was, err := old.Params.Field(f.Name)
		if err == nil && q.Params[f.Name] != nil && (was.Kind == ecs.Ref) != (f.Kind == ecs.Ref) { // An id would pass for a number.
			return fmt.Errorf("parameter %q was sent as %s, not as %s", f.Name, was.Type(), f.Type())
		}
	}
	_, err := next.parse(q.Params)
	return err
}

// FinishReload switches on the rules that overruns have switched off, and runs the
// handlers of OnLoad. Their faults are logged, and the next Tick returns the first.
func (s *Scripts) FinishReload() {
	s.sim.faults.reset()
	s.sim.runHooks(s.sim.linked.onLoad)
}
