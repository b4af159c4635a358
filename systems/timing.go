package systems

import "time"

// Timing is how long a system took. The other steps of a tick have names in brackets.
type Timing struct {
	Name string
	Took time.Duration
}

// Timings returns the steps of the last tick, in order. They add up to the tick: systems
// that ran side by side share the time that passed. The slice is valid until the next tick.
func (r *Room) Timings() []Timing { return r.timings }

type stopwatch struct {
	room *Room
	last time.Time
}

func (r *Room) startTimings() stopwatch {
	r.timings = r.timings[:0]
	return stopwatch{r, time.Now()}
}

func (s *stopwatch) lap(name string) {
	s.room.activity.setRule(nil)
	now := time.Now()
	s.room.timings = append(s.room.timings, Timing{name, now.Sub(s.last)})
	s.last = now
}

// share ends a lap that several systems have run in, and divides it as their own times compare.
func (s *stopwatch) share(systems []*scheduled) {
	var busy time.Duration
	for _, system := range systems {
		busy += system.took
	}
	now := time.Now()
	left := now.Sub(s.last)
	for i, system := range systems {
		took := left
		if i < len(systems)-1 {
			took = time.Duration(float64(left) * float64(system.took) / float64(max(busy, 1)))
		}
		s.room.timings = append(s.room.timings, Timing{system.Name, took})
		left, busy = left-took, busy-system.took
	}
	s.last = now
}
