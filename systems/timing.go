package systems

import "time"

// Timing is how long a system took. The other steps of a tick have names in brackets.
type Timing struct {
	Name string
	Took time.Duration
}

// Timings returns the steps of the last tick, in order. The slice is valid until the next.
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
	now := time.Now()
	s.room.timings = append(s.room.timings, Timing{name, now.Sub(s.last)})
	s.last = now
}
