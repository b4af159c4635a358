package systems

import (
	"strings"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/parallel"
)

// activity is what other goroutines may know of a room while it works.
type activity struct {
	goroutine atomic.Uintptr        // the one that is in a tick or in a rule, or zero
	rule      atomic.Pointer[guard] // the latest of the present step
	group     atomic.Pointer[group] // the systems that are running side by side
}

func (a *activity) begin() { a.goroutine.Store(uintptr(parallel.Self())) }

func (a *activity) end() {
	a.goroutine.Store(0)
	a.setRule(nil)
}

// setRule loads first, since a store costs more and a handler may run for a million events.
func (a *activity) setRule(g *guard) {
	if a.rule.Load() != g {
		a.rule.Store(g)
	}
}

// includesCaller reports whether the calling goroutine is at work in the room.
func (a *activity) includesCaller() bool {
	working := parallel.Goroutine(a.goroutine.Load())
	return working != 0 && (working == parallel.Self() || working == parallel.Leader())
}

// RunningRule names the rule that the room is running, or is empty. Any goroutine may call it.
func (r *Room) RunningRule() string {
	if g := r.activity.group.Load(); g != nil {
		var names []string
		for _, s := range g.members {
			if s.isRunning.Load() {
				names = append(names, s.guard.name)
			}
		}
		return strings.Join(names, " and ")
	}
	if g := r.activity.rule.Load(); g != nil {
		return g.name
	}
	return ""
}
