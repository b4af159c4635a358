package systems

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/tickwire/tickwire/internal/parallel"
)

// ErrOverrun is the cause when a rule has used up its budget of work. Three in a
// row switch a system or a handler off, and a command's throttle its sender.
var ErrOverrun = errors.New("the rule ran past its budget")

const maxOverruns = 3

// Refusal is the error with which a command or an OnJoin handler says no. Its
// text goes to the player. Any other error is a fault of the game: it is logged,
// and the player learns only that something failed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A guard holds the record of one rule's faults.
type guard struct {
	name          string
	refusable     bool // a Refusal is an answer, not a fault
	tireless      bool // overruns never switch it off
	tallied       bool // it is called for each of many events or objects, and logged once a tick
	reportsWrites bool // it writes no Position without Component.NoteWrite
	overruns      int  // since the last tick in which the rule ran without one
	ranAt         uint64
	overran       bool // in the tick ranAt
	faultHistory
}

func (g *guard) off() bool { return g.overruns >= maxOverruns && !g.tireless }

// enter notes a call. Only a whole tick without an overrun ends a row of them: a
// handler may succeed for many entities before it runs out.
func (g *guard) enter(tick uint64) {
	if tick != g.ranAt {
		if !g.overran {
			g.overruns = 0
		}
		g.ranAt, g.overran = tick, false
	}
}

// run calls a rule, and reports its error or panic.
func (r *Room) run(g *guard, rule func() error) { _ = r.try(g, rule) }

// try is run for callers that act on the outcome.
func (r *Room) try(g *guard, rule func() error) error {
	if g.off() {
		return nil
	}
	g.enter(r.now.Number)
	if r.ruleDepth == 0 {
		if !r.ticking {
			r.activity.begin()
			defer r.activity.end()
		}
		r.activity.setRule(g)
	}
	if r.ruleDepth > 0 || !r.ticking {
		r.near.endRun(false) // of the Go code that has led here
	}
	r.ruleDepth++
	err := recovering(rule, g.waiting == nil)
	r.ruleDepth--
	failed := err != nil && (!g.refusable || !isRefusal(err))
	undone := failed && g.refusable // undoing reports no writes
	r.near.endRun(g.reportsWrites && !undone)
	if !failed {
		return err
	}
	overran := errors.Is(err, ErrOverrun)
	if g.tallied && r.ticking && !overran {
		r.faults.tally(g, err)
	} else {
		r.faults.report(g, err)
	}
	if overran {
		if g.overran, g.overruns = true, g.overruns+1; g.off() {
			r.faults.switchOff(g)
		}
	}
	return err
}

func isRefusal(err error) bool {
	_, is := errors.AsType[Refusal](err)
	return is
}

// refusalFor returns what a player is told of an error.
func refusalFor(err error, ifFault Refusal) Refusal {
	if refusal, is := errors.AsType[Refusal](err); is {
		return refusal
	}
	return ifFault
}

// recovering turns a panic into an error. Taking its stack costs many times the panic.
func recovering(rule func() error, withStack bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil && withStack {
			err = newPanicError(cause, debug.Stack())
		} else if cause != nil {
			err = newPanicError(cause, nil)
		}
	}()
	return rule()
}

type panicError struct {
	cause any
	stack string
}

// newPanicError prefers the stack of the thread on which a Parallel loop's body panicked.
func newPanicError(cause any, stack []byte) *panicError {
	if inner, is := cause.(*parallel.Panic); is {
		return newPanicError(inner.Cause, inner.Stack)
	}
	return &panicError{cause, string(stack)}
}

func (p *panicError) Error() string { return fmt.Sprint("panic: ", p.cause) }
func (p *panicError) Stack() string { return p.stack }
