package bots

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/client"
)

const (
	maxSamples = 100_000 // the most latencies that are kept; beyond that, a uniform random sample is kept
	maxReasons = 20      // the most distinct reasons that a report lists
)

// Report is what the bots saw. Rates, commands and latencies cover the time after all had joined.
type Report struct {
	Bots    int     `json:"bots"`
	Joined  int     `json:"joined"`
	Dropped int     `json:"dropped"` // the bots that joined and were dropped later
	Seconds float64 `json:"seconds"`

	TicksPerSecond          float64 `json:"ticksPerSecond"`
	BytesPerClientPerTick   float64 `json:"bytesPerClientPerTick"`
	BytesPerClientPerSecond float64 `json:"bytesPerClientPerSecond"`

	Commands int `json:"commands"` // the commands that were answered
	Refused  int `json:"refused"`
	Unsent   int `json:"unsent"`
	// Latency is the time from sending a command until the replica shows the tick in which it
	// ran.
	LatencyP50 time.Duration `json:"latencyP50Ns"`
	LatencyP99 time.Duration `json:"latencyP99Ns"`

	// The round trips are the server's last measurements of the bots.
	RoundTripP50 time.Duration `json:"roundTripP50Ns"`
	RoundTripMax time.Duration `json:"roundTripMaxNs"`
	// The counts of prediction are 0 in a game without predicted rules.
	PredictedTicks int    `json:"predictedTicks"`
	Corrections    int    `json:"corrections"`
	LateInputs     uint64 `json:"lateInputs"`

	Checksums  int `json:"checksums"` // the checksums that matched the server's
	Mismatches int `json:"mismatches"`
	Reconnects int `json:"reconnects"`

	Failures map[string]int `json:"failures"` // why bots did not join or were dropped
	Refusals map[string]int `json:"refusals"` // why commands were refused
}

// A tally collects the statistics of all bots.
type tally struct {
	mutex sync.Mutex
	Report
	playing      int
	began        time.Time
	measuring    bool
	ticks, bytes uint64
	botSeconds   float64 // the time played, summed over bots
	summedAt     time.Time
	latencies    []time.Duration
	roundTrips   []time.Duration
}

func newTally() *tally {
	return &tally{Report: Report{Failures: map[string]int{}, Refusals: map[string]int{}}}
}

// lock takes the mutex, and returns the function that releases it.
func (t *tally) lock() func() {
	t.mutex.Lock()
	return t.mutex.Unlock
}

func (t *tally) begin() {
	defer t.lock()()
	t.began, t.summedAt, t.measuring = time.Now(), time.Now(), true
}

func (t *tally) end() {
	defer t.lock()()
	t.sumTime()
	t.Seconds, t.measuring = time.Since(t.began).Seconds(), false
}

func (t *tally) sumTime() {
	if now := time.Now(); t.measuring {
		t.botSeconds, t.summedAt = t.botSeconds+float64(t.playing)*now.Sub(t.summedAt).Seconds(), now
	}
}

func (t *tally) progress() Progress {
	defer t.lock()()
	if !t.measuring {
		return Progress{Playing: t.playing}
	}
	return Progress{t.playing, time.Since(t.began)}
}

func (t *tally) joined(err error) {
	defer t.lock()()
	if err != nil {
		count(t.Failures, err.Error())
		return
	}
	t.Joined++
	t.playing++
}

func (t *tally) left(stats client.Stats, roundTrip time.Duration, err error) {
	defer t.lock()()
	t.sumTime()
	t.playing--
	t.Checksums, t.Mismatches, t.Reconnects = t.Checksums+stats.Checksums, t.Mismatches+stats.Mismatches, t.Reconnects+stats.Reconnects
	t.PredictedTicks, t.Corrections, t.LateInputs = t.PredictedTicks+stats.PredictedTicks, t.Corrections+stats.Corrections, t.LateInputs+stats.LateInputs
	t.roundTrips = append(t.roundTrips, roundTrip)
	if err != nil {
		t.Dropped++
		count(t.Failures, err.Error())
	}
}

func (t *tally) advanced(ticks, bytes uint64) {
	defer t.lock()()
	if t.measuring {
		t.ticks, t.bytes = t.ticks+ticks, t.bytes+bytes
	}
}

func (t *tally) unsent() {
	defer t.lock()()
	t.Unsent++
}

func (t *tally) answered(name string, outcome error, latency time.Duration) {
	defer t.lock()()
	_, refused := errors.AsType[client.Refusal](outcome)
	if !t.measuring || outcome != nil && !refused {
		return
	}
	if t.Commands++; refused {
		t.Refused++
		count(t.Refusals, name+": "+outcome.Error())
	}
	if len(t.latencies) < maxSamples {
		t.latencies = append(t.latencies, latency)
	} else if i := rand.N(t.Commands); i < maxSamples {
		t.latencies[i] = latency
	}
}

func count(reasons map[string]int, reason string) {
	if reasons[reason] == 0 && len(reasons) >= maxReasons {
		reason = "other reasons"
	}
	reasons[reason]++
}

func (t *tally) report(bots int) Report {
	defer t.lock()()
	report := t.Report
	report.Bots = bots
	if t.ticks > 0 && t.botSeconds > 0 {
		report.TicksPerSecond = float64(t.ticks) / t.botSeconds
		report.BytesPerClientPerTick = float64(t.bytes) / float64(t.ticks)
		report.BytesPerClientPerSecond = float64(t.bytes) / t.botSeconds
	}
	if n := len(t.latencies); n > 0 {
		slices.Sort(t.latencies)
		report.LatencyP50, report.LatencyP99 = t.latencies[n/2], t.latencies[n*99/100]
	}
	if n := len(t.roundTrips); n > 0 {
		slices.Sort(t.roundTrips)
		report.RoundTripP50, report.RoundTripMax = t.roundTrips[n/2], t.roundTrips[n-1]
	}
	return report
}
