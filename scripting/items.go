package scripting

// An each and a handler run for many items in a tick: entities or events. An item that
// fails is skipped, and an item that is finished refills the budget.

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// A handler that hears its own events is an endless loop too, so these limit what a handler gets back.
const (
	// earningRounds is in how many rounds of a tick a handler gets instructions back.
	earningRounds = 4
	// feedingGrant is what a finished event gives back to a handler that may be feeding itself.
	feedingGrant = 10_000
)

// itemsError is the first error of a run, with the number of items that failed.
type itemsError struct {
	scriptError
	count int
}

func (e itemsError) Count() int { return e.count }

// runItems is run for a body that goes on after the errors that it adds to failures.
func (i *Instance) runItems(at site, body func(*lua.LState, *vm.Failures)) error {
	var failures vm.Failures
	overrun := i.run(at, i.budget, func(L *lua.LState) { body(L, &failures) })
	if failures.Count == 0 {
		return overrun
	}
	first := itemsError{at.scriptError(failures.First), failures.Count}
	if overrun == nil {
		return first
	}
	return fmt.Errorf("%w; the run then ended early: %w", first, overrun)
}

// An allowance is one budget for all the calls of a handler in a tick.
type allowance struct {
	instance *Instance
	site     site
	tick     uint64
	round    uint64 // of the latest call
	rounds   int    // with a call in this tick
	used     int64
	overran  bool // in this tick
	feeds    bool // it has emitted or spawned after its first round of this tick
}

func (a *allowance) run(body func(*lua.LState)) error {
	i := a.instance
	if now := i.room.Now().Number; now != a.tick {
		*a = allowance{instance: i, site: a.site, tick: now, round: a.round}
	}
	if a.overran {
		return nil
	}
	if round := i.room.EventRound(); round != a.round {
		a.round, a.rounds = round, a.rounds+1
	}
	emitted, entities := i.emitted, i.room.World().Len()
	err := i.run(a.site, i.budget, func(L *lua.LState) {
		vm.Charge(L, int(a.used))
		body(L)
	})
	if a.overran = errors.Is(err, systems.ErrOverrun); i.state != nil {
		a.used = i.state.Used()
	}
	a.feeds = a.feeds || a.rounds > 1 && (i.emitted > emitted || i.room.World().Len() > entities)
	switch {
	case err != nil:
		a.used += vm.CatchCost
	case a.rounds > earningRounds:
	case a.feeds:
		a.used = max(a.used-feedingGrant, 0)
	default:
		a.used = 0
	}
	return err
}
