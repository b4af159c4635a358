package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// maxRounds ends a tick in which handlers keep giving each other more to hear.
// What is left is heard in the next tick.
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
	round            uint64 // how many rounds the room has begun
}

// On hears the events that Emit announces under a name. All handlers of one event
// get the same data.
func (r *Rules) On(name string, run func(data any) error) {
	r.mustBeThawed("add a rule")
	g := &guard{name: fmt.Sprintf("handler of the event %q", name), tallied: true, reportsWrites: r.areScripts()}
	h := handler[func(any) error]{g, run}
	r.onEvent = append(r.onEvent, eventHandler{h, name})
	r.revision++
}

// Emit announces an event on the server. Its data is copied as plain data: nil,
// bool, float64, string, ecs.Entity, []any, map[string]any, or map[any]any for a
// map with other keys.
func (r *Room) Emit(name string, data any) error {
	if err := r.checkThawed("emit an event"); err != nil {
		return err
	}
	if limit := r.config.MaxWaitingEvents; len(r.events.waiting) >= limit {
		return fmt.Errorf("event %q: too many events are waiting: the limit is %d", name, limit)
	}
	data, err := payload.Copy(data)
	if err == nil {
		err = r.waiting.Take(waitingBytes(name, data))
	}
	if err != nil {
		return fmt.Errorf("event %q: %w", name, err)
	}
	ecs.Remember(r.world.Journal(), &r.events.waiting)
	r.events.waiting = append(r.events.waiting, event{name, data})
	return nil
}

// runEvents runs handlers in rounds, until a round finds nothing to tell them.
func (r *Room) runEvents() {
	if len(r.unheard) > 0 {
		r.beginStep()
		r.tellUnheard()
	}
	for range maxRounds {
		r.events.round++
		r.beginStep()
		heard := r.dismissWhere(r.unwanted) // OnLeave may have kicked another
		r.despawnOrphans()
		for _, observed := range r.linked.observed {
			heard = r.tellChanges(observed) || heard
		}
		if heard = r.tellEvents() || heard; !heard {
			return
		}
	}
	r.keepUnheard()
}

// EventRound returns a number that changes with each round of events.
func (r *Room) EventRound() uint64 { return r.events.round }

func (r *Room) tellEvents() (heard bool) {
	q := &r.events
	q.running, q.waiting = q.waiting, q.running[:0]
	for _, e := range q.running {
		for _, h := range r.linked.listeners[e.name] {
			r.run(h.guard, func() error { return h.run(e.data) })
			heard = true
		}
	}
	clear(q.running)
	return heard
}
