package testnet

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// burst sends 1,000 packets of 100 bytes at once, and returns the sorted delays of those that arrive.
func burst(l *Line, way Ways) (delays []time.Duration) {
	start, arrivals := time.Now(), make(chan time.Duration, 1000)
	for range cap(arrivals) {
		l.carry(way, 100, func() { arrivals <- time.Since(start) })
	}
	time.Sleep(time.Second)
	for len(arrivals) > 0 {
		delays = append(delays, <-arrivals)
	}
	slices.Sort(delays)
	return delays
}

func TestLineDelaysAndLoses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := burst(New(1).NewLine(Quality{RoundTrip: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}), Up)
		first, last := got[0].Round(5*time.Millisecond), got[len(got)-1].Round(5*time.Millisecond)
		if len(got) < 925 || len(got) > 975 || first != 55*time.Millisecond || last != 95*time.Millisecond {
			t.Errorf("%d arrived, after %v to %v", len(got), first, last)
		}
	})
}

func TestSlowLineQueuesAndThenDrops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := burst(New(1).NewLine(Quality{BytesPerSecond: 10_000}), Down)
		if len(got) != 51 || got[50] != 510*time.Millisecond {
			t.Errorf("arrived after %v", got)
		}
	})
}

func TestCutIsForOneWayAndAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(1).NewLine(Quality{})
		l.Cut(Up, 2*time.Second)
		if got := []int{len(burst(l, Up)), len(burst(l, Down)), len(burst(l, Up))}; !slices.Equal(got, []int{0, 1000, 1000}) {
			t.Errorf("%v arrived", got)
		}
	})
}
