package benchmarks

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/bots/summary"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/systems"
)

const siegeAimers, siegeHogs = 200, 20

// The clock ends the scripts' half of a tick before all the hogs have had a turn.
func TestAimHelpersRunOnEveryTickBesideHogs(t *testing.T) {
	aimers := siegeAimers
	if race.Enabled {
		aimers = 20
	}
	synctest.Test(t, func(t *testing.T) {
		now, turn := time.Now(), time.Second/60/time.Duration(aimers+siegeHogs*3/4)
		clock := func() time.Time { now = now.Add(turn); return now }
		s := newSiege(t, aimers, siegeHogs, clock, synctest.Wait)
		shares := s.shares(func() {
			for range 90 {
				s.tick()
			}
		})
		if least := slices.Min(shares); least != 1 {
			t.Errorf("a helper ran to its end in only %.1f%% of the ticks", 100*least)
		}
	})
}

// BenchmarkModules ticks a siege at the room's own pace. An iteration is one second of the room's time.
func BenchmarkModules(b *testing.B) {
	for _, hogs := range []int{0, siegeHogs} {
		b.Run(fmt.Sprint("hogs=", hogs), func(b *testing.B) { benchmarkSiege(b, hogs) })
	}
}

func benchmarkSiege(b *testing.B, hogs int) {
	const rate = 30
	pace := time.NewTicker(time.Second / rate) // unlike a server, it makes up for one late tick at most
	defer pace.Stop()
	s := newSiege(b, siegeAimers, hogs, time.Now, func() { <-pace.C })
	s.poll() // all have started
	var ticks, steps []time.Duration
	shares := s.shares(func() {
		for b.Loop() {
			for range rate {
				ticks, steps = append(ticks, s.tick()), append(steps, modulesStep(s.room))
			}
		}
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(ticks))/b.Elapsed().Seconds(), "ticks/s")
	for _, p := range []int{50, 99} {
		b.ReportMetric(summary.Percentile(ticks, p).Seconds()*1000, fmt.Sprint("ms/tick-p", p))
		b.ReportMetric(summary.Percentile(steps, p).Seconds()*1000, fmt.Sprint("ms/modules-p", p))
	}
	b.ReportMetric(100*slices.Min(shares), "%ran-least")
	b.ReportMetric(100*median(shares), "%ran-median")
	var stops uint32
	for _, h := range s.hogs {
		stops += h.uploads - 1
	}
	b.ReportMetric(float64(stops), "bombs-stopped")
}

func modulesStep(room *systems.Room) time.Duration {
	timings := room.Timings()
	return timings[slices.IndexFunc(timings, func(t systems.Timing) bool { return t.Name == "(modules)" })].Took
}
