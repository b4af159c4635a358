package systems

import (
	"strings"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/parallel"
)

// activity is what other goroutines may find out about a simulation while it runs.
type activity struct {
	goroutine atomic.Uintptr        // the goroutine that is in a tick or in a rule, or zero
	rule      atomic.Pointer[guard] // the rule that has started last in the present step
	group     atomic.Pointer[group] // the systems that are running in parallel
}

func (a *activity) begin() { a.goroutine.Store(uintptr(parallel.Self())) }

func (a *activity) end() {
	a.goroutine.Store(0)
	a.setRule(nil)
}

// setRule records the running rule. It skips the atomic store if the rule is unchanged, because a store costs
// more than a load and a handler may run for a million events.
func (a *activity) setRule(g *guard) {
	if a.rule.Load() != g {
		a.rule.Store(g)
	}
}

// includesCaller reports whether the calling goroutine is running the simulation's tick or one of its rules.
func (a *activity) includesCaller() bool {
	working := parallel.Goroutine(a.goroutine.Load())
	return working != 0 && (working == parallel.Self() || working == parallel.Leader())
}

// RunningRule names the rule that is running, or returns an empty string. Any goroutine may call it.
func (a *activity) RunningRule() string {
	if g := a.group.Load(); g != nil {
		var names []string
		for _, s := range g.members {
			if s.isRunning.Load() {
				names = append(names, s.guard.name)
			}
		}
		return strings.Join(names, " and ")
	}
	if g := a.rule.Load(); g != nil {
		return g.name
	}
	return ""
}
