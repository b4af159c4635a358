package systems

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/tickwire/tickwire/internal/parallel"
)

// ErrOverrun is the cause when a rule has used up its budget of work. Three overruns in a row
// switch a system or a handler off. An overrun of a command throttles the player who sent it.
var ErrOverrun = errors.New("the rule ran past its budget")

const maxOverruns = 3

// Refusal is the error with which a command or an OnJoin handler says no. Its
// text goes to the player. Any other error is a fault of the game: it is logged,
// and the player learns only that something failed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A guard says how the failures of one rule are treated, and keeps count of them.
type guard struct {
	name          string
	canRefuse     bool // the rule answers a player: a Refusal is no fault, and overruns never switch the rule off
	batchFaults   bool // the rule runs for many events or objects, so its faults are logged once a tick
	reportsWrites bool // the rule calls Component.NoteWrite for every Position and Collider that it writes
	predicted     bool // the rule also runs on clients
	overruns      int  // counted since the last tick in which the rule ran without an overrun
	ranAt         uint64
	overran       bool // the rule overran in the tick ranAt
	faultHistory
}

func (g *guard) off() bool { return g.overruns >= maxOverruns && !g.canRefuse }

// noteCall is called before each run of the rule. It resets the count of overruns only after a whole tick
// without an overrun, because a handler may succeed for many entities before its budget runs out.
func (g *guard) noteCall(tick uint64) {
	if tick != g.ranAt {
		if !g.overran {
			g.overruns = 0
		}
		g.ranAt, g.overran = tick, false
	}
}

// run calls a rule, and reports its error or panic to the fault log.
func (s *Simulation) run(g *guard, rule func() error) { _ = s.try(g, rule) }

// try is like run, but also returns the rule's error.
func (s *Simulation) try(g *guard, rule func() error) error {
	if g.off() {
		return nil
	}
	g.noteCall(s.now.Number)
	if s.ruleDepth == 0 {
		if !s.ticking {
			s.activity.begin()
			defer s.activity.end()
		}
		s.activity.setRule(g)
	}
	if s.ruleDepth > 0 || !s.ticking {
		s.index.EndRun(false) // The Go code that has called the rule may have written positions.
	}
	s.ruleDepth++
	var err error
	if g.predicted {
		err = s.effects.watch(g, rule)
	} else {
		err = catchPanic(rule, g.batched == nil)
	}
	s.ruleDepth--
	failed := err != nil && (!g.canRefuse || !isRefusal(err))
	undone := failed && g.canRefuse // An undo does not report the positions that it writes.
	s.index.EndRun(g.reportsWrites && !undone)
	if !failed {
		return err
	}
	overran := errors.Is(err, ErrOverrun)
	s.faults.add(g, err, g.batchFaults && s.ticking && !overran)
	if overran {
		if g.overran, g.overruns = true, g.overruns+1; g.off() {
			s.faults.switchOff(g)
		}
	}
	return err
}

func isRefusal(err error) bool {
	_, is := errors.AsType[Refusal](err)
	return is
}

// refusalFor returns the Refusal to send to a player for err. That is ifFault unless err is or wraps a Refusal.
func refusalFor(err error, ifFault Refusal) Refusal {
	if refusal, is := errors.AsType[Refusal](err); is {
		return refusal
	}
	return ifFault
}

// CatchPanic calls a game's code, and turns a panic into an error whose method Stack says where it happened.
func CatchPanic(run func() error) error { return catchPanic(run, true) }

// catchPanic is like CatchPanic, but captures the stack only if withStack is set. Capturing the stack costs many
// times more than the panic itself.
func catchPanic(run func() error, withStack bool) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		caught := &panicError{cause: cause}
		if withStack {
			caught.stack = string(debug.Stack())
		}
		// A panic in a Parallel loop's body brings the stack of the thread on which it happened.
		for inner, is := cause.(*parallel.Panic); is; inner, is = inner.Cause.(*parallel.Panic) {
			caught = &panicError{inner.Cause, string(inner.Stack)}
		}
		err = caught
	}()
	return run()
}

type panicError struct {
	cause any
	stack string
}

func (p *panicError) Error() string { return fmt.Sprint("panic: ", p.cause) }
func (p *panicError) Stack() string { return p.stack }
