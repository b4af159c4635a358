package transport

import (
	"bytes"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// burst sends 1,000 packets of 100 bytes at once, and returns the sorted delays of those that arrive.
func burst(l *Line, way Ways) (delays []time.Duration) {
	start, arrivals := time.Now(), make(chan time.Duration, 1000)
	for range cap(arrivals) {
		l.Carry(way, 100, func() { arrivals <- time.Since(start) })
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
		got := burst(NewLine(Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}), Up)
		first, last := got[0].Round(5*time.Millisecond), got[len(got)-1].Round(5*time.Millisecond)
		if len(got) < 925 || len(got) > 975 || first != 55*time.Millisecond || last != 95*time.Millisecond {
			t.Errorf("%d arrived, after %v to %v", len(got), first, last)
		}
	})
}

func TestSlowLineQueuesAndThenDrops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := burst(NewLine(Link{BytesPerSecond: 10_000}), Down)
		if len(got) != 51 || got[50] != 510*time.Millisecond {
			t.Errorf("arrived after %v", got)
		}
	})
}

func TestCutIsForOneWayAndAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLine(Link{})
		l.Cut(Up, 2*time.Second)
		if got := []int{len(burst(l, Up)), len(burst(l, Down)), len(burst(l, Up))}; !slices.Equal(got, []int{0, 1000, 1000}) {
			t.Errorf("%v arrived", got)
		}
	})
}

func TestOnlyJitterReordersDatagrams(t *testing.T) {
	for _, jitter := range []time.Duration{0, 20 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			near, far := NewLine(Link{Lag: 150 * time.Millisecond, Jitter: jitter}).Pipe()
			defer near.Abort()
			var got []byte
			for i := range byte(100) {
				near.SendDatagram([]byte{i})
			}
			for range 100 {
				datagram, _ := far.ReadDatagram()
				got = append(got, datagram...)
			}
			if len(got) != 100 || slices.IsSorted(got) != (jitter == 0) {
				t.Errorf("with a jitter of %v, %v arrived", jitter, got)
			}
		})
	}
}

func TestLostPieceOfAStreamComesAgainAndHoldsUpTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, start := NewLine(Link{Lag: 100 * time.Millisecond}), time.Now()
		near, far := line.Pipe()
		defer near.Abort()
		line.Cut(Down, time.Millisecond)
		for _, frame := range []string{"lost", "next"} {
			_ = far.WriteFrame([]byte(frame))
			time.Sleep(10 * time.Millisecond)
		}
		for _, want := range []string{"lost", "next"} {
			if got, err := near.ReadFrame(4); string(got) != want || time.Since(start) != 175*time.Millisecond {
				t.Errorf("read %q, %v after %v", got, err, time.Since(start))
			}
		}
		if far.Lost() != 1 || near.Lost() != 0 {
			t.Errorf("the ends lost %d and %d packets", far.Lost(), near.Lost())
		}
	})
}

func TestStreamKeepsToTheSpeedOfItsLineAndEndsInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := NewLine(Link{BytesPerSecond: 20_000, Loss: 0.05}).Pipe()
		defer near.Abort()
		start, sent := time.Now(), bytes.Repeat([]byte("0123456"), 100_000)
		go func() {
			_ = far.WriteFrame(sent)
			far.Close()
		}()
		got, err := near.ReadFrame(len(sent))
		if took := time.Since(start); !bytes.Equal(got, sent) || took.Round(time.Second) != 35*time.Second {
			t.Errorf("read %d bytes, %v after %v", len(got), err, took)
		}
		if _, err := near.ReadFrame(1); !errors.Is(err, io.EOF) {
			t.Errorf("the stream ended with %v", err)
		}
		if _, err := near.ReadDatagram(); !errors.Is(err, net.ErrClosed) {
			t.Errorf("the datagrams ended with %v", err)
		}
	})
}
