package repair

import (
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

const (
	// lossMemory is how long a path counts as lossy after the last sign of loss.
	lossMemory = time.Minute
	// The share of datagrams that are lost is averaged over about lossSample of them, starting from firstLossRate.
	lossSample    = 256
	firstLossRate = 0.02
	// From these rates of loss on, a frame goes in two datagrams, and in three.
	twiceFrom, thriceFrom = 0.001, 0.025

	// probeInterval is the pause after a probe. It grows by this much with each probe that is not answered.
	probeInterval = 250 * time.Millisecond
	// After a stall, datagrams rest for a time that doubles with each further stall.
	firstRest, longestRest = 2 * time.Second, time.Minute
)

// A policy decides whether a sender should use datagrams, and how many should carry each frame.
type policy struct {
	lossAt   time.Time // the last sign of loss in either direction, or zero on a clean path
	lossRate float64

	probeAt   time.Time // the earliest time for the next probe
	stalledAt time.Time
	rest      time.Duration
}

// isLossy reports whether a packet was lost lately. On a clean path it does not read the clock.
func (p *policy) isLossy() bool {
	if !p.lossAt.IsZero() && time.Since(p.lossAt) > lossMemory {
		p.lossAt = time.Time{}
	}
	return !p.lossAt.IsZero()
}

// measure counts the datagrams that were lost between two receipts.
func (p *policy) measure(earlier, later wire.Receipt) {
	sent := float64(later.Serial - earlier.Serial)
	lost := sent - float64(later.Datagrams-earlier.Datagrams) // It is negative if datagrams have come late.
	if lost > 0 {
		p.lossAt = time.Now()
	}
	p.lossRate = max(0, p.lossRate+(lost-sent*p.lossRate)/max(sent, lossSample))
}

// copies returns how many datagrams should carry each frame.
func (p *policy) copies() int {
	switch {
	case p.lossRate >= thriceFrom:
		return 3
	case p.lossRate >= twiceFrom:
		return 2
	}
	return 1
}

// takeProbe reports whether it is time for an empty datagram, whose receipt shows that datagrams get through.
func (p *policy) takeProbe(now time.Time, unanswered uint64) bool {
	if now.Before(p.probeAt) {
		return false
	}
	p.probeAt = now.Add(min(probeInterval*time.Duration(1+unanswered), longestRest))
	return true
}

// stall notes that frames have gone unconfirmed for too long: the path drops datagrams, or is so full that they
// crowd out the stream.
func (p *policy) stall(now time.Time) {
	if now.Sub(p.stalledAt) > 2*longestRest {
		p.rest = 0
	}
	p.rest = min(max(2*p.rest, firstRest), longestRest)
	p.stalledAt, p.probeAt = now, now.Add(p.rest)
}
