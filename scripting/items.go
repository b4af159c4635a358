package scripting

// A system's each function and a handler run for many items in a tick: entities or events. An item that fails is
// skipped. After each item that finishes, the instruction budget is refilled.

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// A handler that keeps triggering itself would never run out of budget if every finished event returned its
// instructions. These constants limit how many instructions are returned to a handler.
const (
	// refillRounds is the number of event rounds in a tick in which a handler's instructions are returned to its budget.
	refillRounds = 4
	// loopRefill is the most instructions that a finished event returns to a handler that may be triggering itself.
	loopRefill = 10_000
)

// itemsError is the first error of a run, with the number of items that failed.
type itemsError struct {
	scriptError
	count int
}

func (e itemsError) Count() int { return e.count }

// runItems is like run, for a body that continues after an item fails and adds the item's error to failures.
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

// A handlerBudget is the instruction budget that all the calls of one handler share in a tick.
type handlerBudget struct {
	instance *Instance
	site     site
	tick     uint64
	round    uint64 // the event round of the latest call
	rounds   int    // how many of this tick's rounds have called the handler
	used     int64
	overran  bool // the budget has run out in this tick
	mayLoop  bool // the handler has emitted or spawned after its first round of this tick
}

func (b *handlerBudget) run(body func(*lua.LState)) error {
	i := b.instance
	if now := i.sim.Now().Number; now != b.tick {
		*b = handlerBudget{instance: i, site: b.site, tick: now, round: b.round}
	}
	if b.overran {
		return nil
	}
	if round := i.sim.EventRound(); round != b.round {
		b.round, b.rounds = round, b.rounds+1
	}
	emitted, entities := i.emitted, i.sim.World().Len()
	err := i.run(b.site, i.budget, func(L *lua.LState) {
		vm.Charge(L, int(b.used))
		body(L)
	})
	if b.overran = errors.Is(err, systems.ErrOverrun); i.state != nil {
		b.used = i.state.Used()
	}
	b.mayLoop = b.mayLoop || b.rounds > 1 && (i.emitted > emitted || i.sim.World().Len() > entities)
	switch {
	case err != nil:
		b.used += vm.CatchCost
	case b.rounds > refillRounds:
	case b.mayLoop:
		b.used = max(b.used-loopRefill, 0)
	default:
		b.used = 0
	}
	return err
}
