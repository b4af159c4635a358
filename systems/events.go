package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// maxRounds limits the rounds of handlers in one tick, in case handlers keep triggering each other. The
// remaining events and changes are handled in the next tick.
const maxRounds = 16

type eventHandler struct {
	handler[func(data any) error]
	event string
}

type event struct {
	name string
	data any
}

type eventQueue struct {
	waiting, running []event
	round            uint64 // how many rounds have ever begun
}

// On calls run for each event that Emit announces under a name. All handlers of one event
// get the same data.
func (r *Rules) On(name string, run func(data any) error) {
	g := r.newRule(guard{name: fmt.Sprintf("handler of the event %q", name), batchFaults: true})
	r.onEvent = append(r.onEvent, eventHandler{handler[func(any) error]{g, run}, name})
}

// Emit announces an event on the server. Its data is copied, and arrives as nil,
// bool, float64, string, ecs.Entity, []any, map[string]any, or map[any]any for a
// map with other keys.
func (s *Simulation) Emit(name string, data any) error { return s.emit(name, data, payload.Copy) }

// EmitCopy is for Tickwire's own packages. It is Emit for data that the caller has just copied, and gives away.
func (s *Simulation) EmitCopy(name string, data any) error { return s.emit(name, data, payload.Adopt) }

func (s *Simulation) emit(name string, data any, convert func(any) (any, error)) error {
	if err := checkNotFrozen(s.world, "emit an event"); err != nil {
		return err
	}
	if limit := s.config.MaxWaitingEvents; len(s.events.waiting) >= limit {
		return fmt.Errorf("event %q: too many events are waiting: the limit is %d", name, limit)
	}
	data, err := convert(data)
	if err == nil {
		err = s.queueQuota.Take(queuedBytes(name, data))
	}
	if err != nil {
		return fmt.Errorf("event %q: %w", name, err)
	}
	ecs.Remember(s.world.Journal(), &s.events.waiting)
	s.events.waiting = append(s.events.waiting, event{name, data})
	return nil
}

// runEvents runs the handlers of touches, and then those of changes and events in rounds, until a round has nothing
// to handle or maxRounds is reached.
func (s *Simulation) runEvents() {
	s.dispatchTouches()
	s.dispatchDeferred()
	busy := true
	for round := 0; busy && round < maxRounds; round++ {
		s.events.round++
		s.beginStep()
		busy = s.extension.beginEventRound()
		s.despawnOrphans()
		for _, tracked := range s.linked.tracked {
			busy = s.dispatchChanges(tracked) || busy
		}
		busy = s.dispatchEvents() || busy
	}
	if busy {
		s.deferChanges()
	}
	s.endStep("(events)")
}

// EventRound returns a number that changes with each round of events.
func (s *Simulation) EventRound() uint64 { return s.events.round }

func (s *Simulation) dispatchEvents() (handled bool) {
	q := &s.events
	q.running, q.waiting = q.waiting, q.running[:0]
	for _, e := range q.running {
		for _, h := range s.linked.listeners[e.name] {
			s.run(h.guard, func() error { return h.run(e.data) })
			handled = true
		}
	}
	clear(q.running)
	return handled
}
