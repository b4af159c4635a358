package probe

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/systems"
)

const keptTicks = 240

// Ticks is how long the steps of the latest ticks took.
type Ticks struct {
	Last         uint64      `json:"last"` // the number of the last tick
	Steps        []string    `json:"steps"`
	Microseconds [][]float32 `json:"microseconds"` // by tick, oldest first, and by step
}

// Ticks returns the timings of the ticks since the measurements began.
func (p *Probe) Ticks() Ticks {
	log := &p.look().ticks
	ticks := Ticks{Last: log.last, Steps: append([]string{}, log.steps...), Microseconds: [][]float32{}}
	for n := max(log.count-keptTicks, 0); n < log.count; n++ {
		ticks.Microseconds = append(ticks.Microseconds, slices.Clone(log.row(n)))
	}
	return ticks
}

// A tickLog is a ring buffer of the timings of ticks that had the same steps.
type tickLog struct {
	steps        []string
	microseconds []float32
	count        int
	last         uint64
}

func (l *tickLog) add(tick uint64, timings []systems.Timing) {
	if len(timings) == 0 {
		return // The room has not ticked yet.
	}
	if !slices.EqualFunc(l.steps, timings, func(name string, t systems.Timing) bool { return name == t.Name }) {
		*l = tickLog{microseconds: make([]float32, keptTicks*len(timings))}
		for _, t := range timings {
			l.steps = append(l.steps, t.Name)
		}
	}
	row := l.row(l.count)
	for i, t := range timings {
		row[i] = float32(t.Took) / float32(time.Microsecond)
	}
	l.count, l.last = l.count+1, tick
}

func (l *tickLog) row(n int) []float32 {
	return l.microseconds[n%keptTicks*len(l.steps):][:len(l.steps)]
}
