package shown

import (
	"math/rand/v2"
	"testing"
	"time"
)

const (
	tickRate  = 30
	tickTime  = time.Second / tickRate
	frameTime = time.Second / 60
)

var noon = time.Unix(1000, 0)

// A viewing says how a playhead has done in its last ten seconds.
type viewing struct {
	frozen float64 // the share of frames in which the drawn tick moved by less than half of a frame's time
	jumps  int     // the frames in which it moved by more than one and a half
	behind float64 // the mean number of ticks by which it was behind the newest
}

// watch plays 30 seconds. arrival says when a tick arrives, or 0 if it is skipped. Ticks never overtake each other.
func watch(t *testing.T, arrival func(tick uint64) time.Duration, isHidden func(time.Duration) bool) (v viewing) {
	t.Helper()
	p := newPlayhead(tickRate, 1, noon.Add(arrival(1)))
	newest, next, due := uint64(1), uint64(2), arrival(2)
	drawn, frames := 1.0, 0.0
	for now := arrival(1); now < 30*time.Second; now += frameTime {
		for ; due <= now; next++ {
			if due > 0 {
				newest = next
				p.arrive(next, noon.Add(due))
			}
			if following := arrival(next + 1); following == 0 {
				due = 0
			} else {
				due = max(due, following)
			}
		}
		if isHidden != nil && isHidden(now) {
			continue
		}
		before := drawn
		if drawn = p.advance(noon.Add(now)); drawn < before || drawn > float64(newest) {
			t.Fatalf("at %v the playhead goes from %v to %v, and the newest tick is %d", now, before, drawn, newest)
		}
		if now > 20*time.Second {
			frames++
			v.behind += float64(newest) - drawn
			if step := (drawn - before) * float64(tickTime) / float64(frameTime); step < 0.5 {
				v.frozen++
			} else if step > 1.5 {
				v.jumps++
			}
		}
	}
	return viewing{v.frozen / frames, v.jumps, v.behind / frames}
}

func steady(tick uint64) time.Duration { return 75*time.Millisecond + time.Duration(tick)*tickTime }

func TestTheBufferFitsTheLink(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	jittery := func(tick uint64) time.Duration { return steady(tick) + time.Duration(random.Int64N(20e6)) }
	lossy := func(tick uint64) time.Duration { // A lost batch comes with the next.
		for random.Float64() < 0.05 {
			tick++
		}
		return jittery(tick)
	}
	from := func(first uint64, before, after func(uint64) time.Duration) func(uint64) time.Duration {
		return func(tick uint64) time.Duration {
			if tick < first {
				return before(tick)
			}
			return after(tick)
		}
	}
	later := func(by time.Duration) func(uint64) time.Duration {
		return func(tick uint64) time.Duration { return steady(tick) + by }
	}
	everyFifth := func(tick uint64) time.Duration {
		if tick%5 != 1 {
			return 0
		}
		return steady(tick)
	}
	// With no buffer at all, the drawn tick is half a tick behind the newest on average.
	for _, c := range []struct {
		link           string
		arrival        func(uint64) time.Duration
		isHidden       func(time.Duration) bool
		frozen, behind float64
	}{
		{"steady", steady, nil, 0, 0.9},
		{"jitter", jittery, nil, 0, 1.3},
		{"jitter and loss", lossy, nil, 0.01, 2.5},
		{"a link that has become good", from(300, lossy, steady), nil, 0, 0.9},
		{"after a stall", from(540, steady, func(tick uint64) time.Duration { return steady(max(tick, 570)) }), nil, 0, 0.9},
		{"after a pause", from(400, steady, later(6*time.Second)), nil, 0, 0.9},
		{"after a short pause", from(400, steady, later(100*time.Millisecond)), nil, 0, 0.9},
		{"after a change to a faster route", from(500, later(300*time.Millisecond), steady), nil, 0, 0.9},
		{"after skipped ticks", from(500, steady, from(560, func(uint64) time.Duration { return 0 }, steady)), nil, 0, 0.9},
		{"after a hidden tab", steady, func(now time.Duration) bool { return now > 5*time.Second && now < 19900*time.Millisecond }, 0, 0.9},
		{"every fifth tick", from(300, steady, everyFifth), nil, 0, 3},
	} {
		if got := watch(t, c.arrival, c.isHidden); got.frozen > c.frozen || got.jumps > 0 || got.behind > c.behind {
			t.Errorf("%s: got %+v, want at most %v frozen, no jump, and at most %v ticks behind", c.link, got, c.frozen, c.behind)
		}
	}
}
