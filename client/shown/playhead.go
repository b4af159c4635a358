package shown

import (
	"slices"
	"time"
)

// The page has the same playhead in js/src/playhead.js. Times are in seconds.
const (
	// maxBuffer is the most that the playhead waits for late ticks, beyond the usual gap between two arrivals.
	maxBuffer = 0.150
	// margin covers arrivals that are a little later than any seen so far.
	margin = 0.002
	// The playhead closes about two thirds of the way to its goal in steerTime, and jumps if it is that far behind.
	steerTime = 0.250
	// The playhead runs at most this much slower or faster than time.
	slower, faster = 0.1, 0.25
	// This many arrivals say what the link's delay is, and this many say what its jitter and loss are.
	keptTransits, keptWaits = 32, 128
)

// A playhead chooses the fractional tick to draw. It moves at a steady pace, just far enough behind the newest tick
// that the next one nearly always arrives in time. Its fields count in ticks.
type playhead struct {
	rate        float64 // ticks a second
	origin      time.Time
	newest, gap float64
	transits    []float64 // each recent arrival's time, less its tick
	waits       []float64 // the buffer that each recent arrival needed in order to be in time
	delay       float64   // The playhead's goal is the time, less this delay.
	tick, time  float64
}

func newPlayhead(tickRate int, newest uint64, now time.Time) playhead {
	tick := float64(newest)
	return playhead{rate: float64(tickRate), origin: now, newest: tick, gap: 1, delay: -tick, tick: tick}
}

// arrive notes the arrival of a later tick.
func (p *playhead) arrive(newest uint64, at time.Time) {
	now, tick := at.Sub(p.origin).Seconds()*p.rate, float64(newest)
	gap := tick - p.newest
	if len(p.transits) > 0 {
		if wait := now - p.newest - slices.Min(p.transits); wait <= min(gap, p.gap)+maxBuffer*p.rate {
			p.waits = remember(p.waits, wait, keptWaits)
		} else {
			p.transits = p.transits[:0] // No buffer would hide a stall or a pause, and the link's delay may be another after it.
		}
	}
	p.transits = remember(p.transits, now-tick, keptTransits)
	p.newest, p.gap = tick, gap
	p.delay = slices.Min(p.transits) + secondLongest(p.waits) + margin*p.rate
}

// advance returns the tick to draw now. That never goes back, and never passes the newest tick.
func (p *playhead) advance(to time.Time) float64 {
	now := max(to.Sub(p.origin).Seconds()*p.rate, p.time)
	passed, steer := now-p.time, steerTime*p.rate
	change := now - p.delay - (p.tick + passed)
	if change <= steer {
		change = passed * min(max(change/max(steer, passed), -slower), faster)
	}
	p.tick, p.time = min(p.tick+passed+change, p.newest), now
	return p.tick
}

func remember(recent []float64, value float64, most int) []float64 {
	if len(recent) == most {
		recent = slices.Delete(recent, 0, 1)
	}
	return append(recent, value)
}

// secondLongest leaves out the longest wait, so that a single hiccup does not lengthen the buffer. The result is at
// least one tick.
func secondLongest(waits []float64) float64 {
	longest, second := 1.0, 1.0
	for _, wait := range waits {
		longest, second = max(longest, wait), max(second, min(wait, longest))
	}
	return second
}
