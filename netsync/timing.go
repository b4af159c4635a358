package netsync

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const (
	maxRoundTrip = 3 * time.Second
	// The round trip is the median of roundTripSamples acknowledgements, so that neither a lost packet nor a
	// client's short stall shows in it.
	roundTripSamples = 9
	// periodSamples is how many ticks the room's real pace is averaged over.
	periodSamples = 16
)

// tickTimes remembers when the room sent its latest ticks.
type tickTimes struct {
	sentAt [256]time.Time // by tick, modulo the length
	newest uint64
	period time.Duration // how long a tick really takes; never less than the tick rate says
}

// note records that a tick is being sent.
func (t *tickTimes) note(tick uint64, now time.Time, nominal time.Duration) {
	t.newest, t.period = tick, max(t.period, nominal)
	t.sentAt[tick%uint64(len(t.sentAt))] = now
	if tick%4 != 0 || tick <= periodSamples || t.of(tick-periodSamples).IsZero() {
		return
	}
	// The longest gap is left out, because a pause or a reload says nothing about the pace.
	var longest time.Duration
	for n := tick - periodSamples; n < tick; n++ {
		longest = max(longest, t.of(n+1).Sub(t.of(n)))
	}
	t.period = (now.Sub(t.of(tick-periodSamples)) - longest) / (periodSamples - 1)
	if t.period < nominal+nominal/50 {
		t.period = nominal
	}
}

// of returns when a tick was sent. For a tick that is forgotten, it returns the oldest time that is known.
func (t *tickTimes) of(tick uint64) time.Time {
	size := uint64(len(t.sentAt))
	return t.sentAt[(t.newest-min(t.newest-tick, size-1))%size]
}

// timing measures one connection's round trip, and how early its stamps arrive.
type timing struct {
	samples [roundTripSamples]time.Duration
	sampled int
	latency systems.Latency
	late    uint64 // counts the commands and inputs that have arrived after their tick

	asked    bool          // The client has sent AskTiming.
	override wire.Override // what the player's server.lua sets now
	news     wire.Timing   // the slack and the late count for the next batch
	told     toldTiming
}

// toldTiming is what a client already knows.
type toldTiming struct {
	roundTrip, period time.Duration
	override          wire.Override
	wantsDrawn        bool
}

// noteRoundTrip takes the time from the sending of a tick to the arrival of its acknowledgement.
func (t *timing) noteRoundTrip(sample time.Duration) {
	t.samples[t.sampled%roundTripSamples] = max(time.Microsecond, min(sample, maxRoundTrip))
	t.sampled++
	sorted, n := t.samples, min(t.sampled, roundTripSamples)
	slices.Sort(sorted[:n])
	// Small changes are passed over, since each change is recorded and may be sent.
	median, last := sorted[(n-1)/2], t.latency.RoundTrip
	if last == 0 || (median-last).Abs() > max(2*time.Millisecond, last/20) {
		t.latency.RoundTrip = median
	}
}

// noteSlack takes the time that a lone stamp had to spare.
func (t *timing) noteSlack(stamp uint64, slack time.Duration) {
	if t.news.Stamp == 0 || slack < t.news.Slack {
		t.news.Stamp, t.news.Slack = stamp, slack
	}
}

// report returns what the client has not been told yet. A client that has not asked hears only that the game rewinds.
func (t *timing) report(period time.Duration, rewinds bool) (news wire.Timing) {
	if t.asked {
		news, t.news = t.news, wire.Timing{}
		if t.told.roundTrip != t.latency.RoundTrip {
			news.RoundTrip, t.told.roundTrip = t.latency.RoundTrip, t.latency.RoundTrip
		}
		if t.told.period != period {
			news.Period, t.told.period = period, period
		}
		if t.told.override != t.override {
			news.Override, t.told.override = &t.override, t.override
		}
	}
	if rewinds && !t.told.wantsDrawn {
		news.WantsDrawn, t.told.wantsDrawn = true, true
	}
	return news
}
