package systems

import "time"

// Timing is how long a step of a tick took. Steps that are not systems have names in parentheses.
type Timing struct {
	Name string
	Took time.Duration
}

// A stopwatch times the steps of a tick.
type stopwatch struct {
	timings []Timing
	lastLap time.Time
}

// Timings returns the duration of each step of the last tick, in order. The durations add up to the whole tick,
// because the elapsed time of systems that ran in parallel is divided among them. The slice is valid until the
// next tick.
func (w *stopwatch) Timings() []Timing { return w.timings }

func (w *stopwatch) reset() { w.timings, w.lastLap = w.timings[:0], time.Now() }

func (w *stopwatch) lap(name string) {
	now := time.Now()
	w.timings, w.lastLap = append(w.timings, Timing{name, now.Sub(w.lastLap)}), now
}

// sharedLap ends a lap in which several systems have run, and divides it in proportion to their own times.
func (w *stopwatch) sharedLap(systems []*scheduledSystem) {
	var busy time.Duration
	for _, system := range systems {
		busy += system.took
	}
	now := time.Now()
	left := now.Sub(w.lastLap)
	for i, system := range systems {
		took := left
		if i < len(systems)-1 {
			took = time.Duration(float64(left) * float64(system.took) / float64(max(busy, 1)))
		}
		w.timings = append(w.timings, Timing{system.Name, took})
		left, busy = left-took, busy-system.took
	}
	w.lastLap = now
}
