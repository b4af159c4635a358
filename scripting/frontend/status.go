package frontend

import (
	"slices"
	"strings"
)

// State says whether a module is starting, is running, or has ended.
type State uint8

// These are the states of a module.
const (
	Starting State = iota // the module is being downloaded, loaded or uploaded
	Running
	Refused // the module did not load, or the server did not accept it
	Stopped // the module exceeded a limit, or another module was chosen
)

// String returns a word such as "running".
func (s State) String() string { return [...]string{"starting", "running", "refused", "stopped"}[s] }

// Status describes the state of one module.
type Status struct {
	Name     string
	Reflex   bool
	FromGame bool
	State    State
	// Reason says why the module was refused or stopped. For a running module, it says why the latest
	// replacement failed to load, if one failed.
	Reason string
	// Reloading means that the module is running, and that a replacement is being loaded.
	Reloading bool
	// Superseded means that the module is stopped only because another Reflex module was chosen.
	Superseded bool
	// Problem says what is wrong with a module that is starting or running, with the file and line: a top level
	// that does not end, or else the latest error in a callback of main.lua.
	Problem string
}

// Statuses returns the status of the player's modules, in the order in which they run.
func (r *Runner) Statuses() []Status {
	statuses := make([]Status, len(r.entries))
	for i, e := range r.entries {
		statuses[i] = r.status(e)
	}
	return statuses
}

// Status returns the status of the module with this name, if the player has such a module.
func (r *Runner) Status(name string) (Status, bool) {
	if e := r.find(name); e != nil {
		return r.status(e), true
	}
	return Status{}, false
}

// Settled reports whether the game's offer of modules has arrived, and no module is still
// starting. Before that, a module may miss input.
func (r *Runner) Settled() bool {
	return r.offer != nil && !slices.ContainsFunc(r.entries, func(e *entry) bool { return r.status(e).State == Starting })
}

func (r *Runner) status(e *entry) Status {
	s := Status{Name: e.name, Reflex: e.reflex, FromGame: e.fromGame, State: e.ended, Reason: e.reason}
	coming := r.isComing(e)
	switch {
	case e.running != nil && e.running.script.Loaded():
		s.State, s.Reloading = Running, coming
	case e.running != nil || coming:
		s.State = Starting
	}
	s.Superseded = s.State == Stopped && e.superseded
	s.Problem = strings.TrimPrefix(r.problem(e), "["+e.name+"] ")
	return s
}

// isComing reports whether a version of a module is being downloaded, tried or uploaded.
func (r *Runner) isComing(e *entry) bool {
	return e.awaited || e.trial != nil || r.uploads.contains(e)
}

// problem returns the console line for [Status.Problem], which is about the module's newest script.
func (r *Runner) problem(e *entry) string {
	switch q := &r.uploads; {
	case e.trial != nil:
		return e.trial.script.Problem()
	case q.sent != nil && q.sent.entry == e:
		return q.stall
	case e.running != nil:
		return e.running.script.Problem()
	}
	return ""
}

// active reports whether a module is running or starting.
func (r *Runner) active(e *entry) bool { return r.status(e).State <= Running }

func (r *Runner) find(name string) *entry {
	if i := slices.IndexFunc(r.entries, func(e *entry) bool { return e.name == name }); i >= 0 {
		return r.entries[i]
	}
	return nil
}
