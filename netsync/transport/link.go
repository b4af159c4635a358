package transport

import (
	"fmt"
	"time"
)

// MaxLag is the longest round trip, and the most jitter, that [Link.Check] allows. Handshakes time out not far
// beyond it.
const MaxLag = 2 * time.Second

// Link describes a simulated network connection, for trying a game as distant players meet it. Both directions are
// alike. The zero value adds no delay and no loss, and has no limit on speed.
type Link struct {
	// Lag is the average round trip.
	Lag time.Duration
	// Jitter is the most that a packet is early or late in one direction. Packets overtake each other.
	Jitter time.Duration
	// Loss is the share of packets that vanish in each direction: 0.05 for 5%.
	Loss float64
	// BytesPerSecond limits the speed of each direction, unless it is 0.
	BytesPerSecond int
	// Seed fixes the random numbers. It does not fix the order in which goroutines send.
	Seed uint64
}

// IsPerfect reports whether the link changes nothing, so that there is nothing to simulate.
func (l Link) IsPerfect() bool { return l == Link{Seed: l.Seed} }

// Check returns an error that names the first field whose value is out of range.
func (l Link) Check() error {
	switch {
	case l.Lag < 0 || l.Lag > MaxLag:
		return fmt.Errorf("the lag must be from 0 to %v, not %v", MaxLag, l.Lag)
	case l.Jitter < 0 || l.Jitter > MaxLag:
		return fmt.Errorf("the jitter must be from 0 to %v, not %v", MaxLag, l.Jitter)
	case !(l.Loss >= 0 && l.Loss <= 1):
		return fmt.Errorf("the loss must be from 0%% to 100%% of packets, not %.6g%%", l.Loss*100)
	case l.BytesPerSecond < 0:
		return fmt.Errorf("the bytes per second must be 0 (no limit) or more, not %d", l.BytesPerSecond)
	}
	return nil
}
