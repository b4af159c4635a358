package netsync

import "time"

const (
	// A line is too slow once the delay of its acknowledgements has grown by slowGrowth. One acknowledgement adds at
	// most growthPerAck, so neither a stall nor a longer route is enough. After growthMemory without a new peak, the
	// count starts again.
	growthMemory = 2 * time.Second
	slowGrowth   = 300 * time.Millisecond
	growthPerAck = 110 * time.Millisecond
	// A backlog below minSlowBytes, or below the size of a keyframe, is not worth skipping.
	minSlowBytes = 8 << 10

	// A run lasts three times as long as the one before if the line kept up, and otherwise a third as long. After
	// longestRun the client gets every tick again.
	shortestRun = 60 * time.Millisecond
	longestRun  = 9 * shortestRun
	// runInterval is the least time between the starts of two runs, which bounds the keyframes that a client can cause.
	runInterval = 500 * time.Millisecond
	// runJitter is how much later than its keyframe a run's last batch may be acknowledged, besides a tick.
	runJitter = 20 * time.Millisecond
)

// A ration fits the game to a line that is too slow for it. Such a client gets short runs: a keyframe and a few
// batches, and then nothing until it has acknowledged them. So no backlog builds up, and the batches show whether
// the line would keep up again.
//
// A delay is the room time from sending a tick to its acknowledgement.
type ration struct {
	run time.Duration // how long batches follow each keyframe, or 0 if the client gets every tick

	trend trend

	delay         time.Duration // the last one
	keyframeDelay time.Duration // about the least of the latest runs, or 0 before the first
	isFirstRun    bool          // The run follows a backlog, so its delays say nothing.

	keyframeBytes, batchBytes int // the size of the last keyframe, and of an average batch
}

func (r *ration) isSlow() bool { return r.run > 0 }

// begin puts a client on short runs.
func (r *ration) begin() { r.run, r.isFirstRun = shortestRun, true }

// noteKeyframeDelay takes the first acknowledgement of a whole keyframe.
func (r *ration) noteKeyframeDelay(now, delay time.Duration) {
	r.delay = delay
	r.trend.restart(now, delay)
	if r.keyframeDelay == 0 || delay < r.keyframeDelay {
		r.keyframeDelay = delay
	}
	r.keyframeDelay += (delay - r.keyframeDelay) / 4
}

// noteDelay takes a later acknowledgement, after which this many batches are still unacknowledged. It reports whether
// the line is too slow for them.
func (r *ration) noteDelay(now, delay time.Duration, batches uint64) (isSlow bool) {
	r.delay = delay
	r.trend.note(now, delay)
	return r.trend.growth >= slowGrowth && int(batches)*r.batchBytes >= max(r.keyframeBytes, minSlowBytes)
}

// judgeRun sets the length of the next run, once the client has acknowledged all of a run.
func (r *ration) judgeRun(tick time.Duration) {
	switch {
	case !r.isSlow():
	case r.isFirstRun:
		r.isFirstRun, r.keyframeDelay = false, 0
	case r.delay > r.keyframeDelay+tick+runJitter+r.run/8:
		r.run = max(r.run/3, shortestRun)
	case r.run < longestRun:
		r.run *= 3
	default:
		r.run = 0
	}
}

// A trend follows how delays grow. It goes by their peaks, because a full line drops packets and so delivers in bursts.
type trend struct {
	least, peak, growth time.Duration
	peakAt              time.Duration // in room time
}

func (t *trend) restart(now, delay time.Duration) { *t = trend{least: delay, peak: delay, peakAt: now} }

func (t *trend) note(now, delay time.Duration) {
	switch {
	case delay > t.peak:
		t.growth += min(delay-t.peak, growthPerAck)
		t.peak, t.peakAt = delay, now
	case delay <= t.least || now-t.peakAt > growthMemory:
		t.restart(now, delay)
	}
	t.growth = min(t.growth, delay-t.least)
}
