package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// CheckReload says whether the room could take, now, scripts like those of a trial
// room: they fit its Go rules, and every waiting command can still run. It changes nothing.
func (r *Room) CheckReload(trial *Room) error {
	if r.ticking {
		return errors.New("a room cannot reload during its tick")
	}
	r.takeInbox()
	next, err := r.arrange(trial.scripts)
	if err != nil {
		return err
	}
	var errs []error
	blamed := map[string]bool{}
	for _, q := range slices.Concat(r.commands.waiting, []queued(r.commands.delayed)) {
		if old := r.linked.commands[q.Name]; old != nil && !blamed[q.Name] {
			if err := q.checkSurvives(old, next.commands[q.Name]); err != nil {
				errs, blamed[q.Name] = append(errs, err), true
			}
		}
	}
	return errors.Join(errs...)
}

// checkSurvives passes a command that would have been refused anyway.
func (q queued) checkSurvives(old, next *definedCommand) error {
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

func (q queued) checkMeansTheSame(old, next *definedCommand) error {
	if !next.accepts(q.sender()) {
		return errors.New("its sender may not send it")
	}
	for _, f := range next.Params.Fields() {
		was, err := old.Params.Field(f.Name)
		if err == nil && q.Params[f.Name] != nil && (was.Kind == ecs.Ref) != (f.Kind == ecs.Ref) { // an id is a number too
			return fmt.Errorf("parameter %q was sent as %s, not as %s", f.Name, was.Type(), f.Type())
		}
	}
	_, err := next.parse(q.Params)
	return err
}

func (q queued) sender() Sender {
	switch {
	case q.player == ecs.None:
		return FromServer
	case q.Reflex:
		return FromReflex
	}
	return FromPlayer
}

// FinishReload switches on the rules that overruns have switched off, and runs the
// handlers of OnLoad. Their faults are logged, and the next Tick returns the first.
func (r *Room) FinishReload() {
	r.faults.switchAllOn()
	r.runHooks(r.linked.onLoad)
}
