package netsync

import "time"

const (
	// keyframeWindow is how many bytes of a keyframe's snapshots may be unacknowledged.
	keyframeWindow = 512 << 10
	// A client that loads a keyframe gets extra time before it counts as stuck: what the bytes
	// take at slowestBytesPerSecond, but at most maxLoadingFactor times Config.StuckAfter.
	slowestBytesPerSecond = 16 << 10
	maxLoadingFactor      = 4
	// resyncInterval keeps a client from making the server encode a keyframe on every tick.
	resyncInterval = time.Second
	// batchSample is about how many batches their average size is taken from.
	batchSample = 8
)

// flow tracks how well one connection's client keeps up. The transport cannot tell:
// it buffers for a long time before a write blocks. So lag is judged by the ticks
// that the client has acknowledged.
type flow struct {
	sent, acked uint64 // the last tick that was sent, and the last that was acknowledged
	ackedAt     uint64 // the tick at which acked last rose, or else the connection's first tick
	behind      bool   // Nothing more is encoded until the client has acknowledged all that was sent.
	wantsResync bool
	opening     opening
	ration      ration

	keyframeAt  uint64 // the tick that began the last keyframe
	wholeAt     uint64 // the tick that completed the last keyframe, or 0 while it is under way
	grace       uint64 // the ticks of lag that the last keyframe caused, which are not held against the client
	windowBytes int    // the bytes of snapshots sent since the client last acknowledged all of them
	windowEnd   uint64 // the last tick that added to windowBytes

	answered uint64 // the last command whose result a frame has reported
}

func newFlow(now uint64) flow { return flow{sent: now - 1, acked: now - 1, ackedAt: now} }

// advance records that the client has acknowledged a tick. It reports whether that tick is later than every tick
// acknowledged before.
func (f *flow) advance(tick uint64, env *environment) bool {
	if tick = min(tick, f.sent); tick <= f.acked {
		return false
	}
	now := env.tick()
	if f.wholeAt != 0 && tick >= f.wholeAt {
		f.measure(tick, env.duration(now), env.duration(now-tick))
	}
	if f.acked < f.wholeAt || now-tick < f.grace {
		f.grace = now - tick
	}
	f.acked, f.ackedAt = tick, now
	if f.acked >= f.windowEnd {
		f.windowBytes = 0
	}
	if f.behind && f.acked == f.sent {
		f.behind = false
		f.ration.judgeRun(env.duration(1))
	}
	return true
}

// measure takes the delay of a whole tick's acknowledgement, and begins a ration if the line is too slow.
func (f *flow) measure(tick uint64, now, delay time.Duration) {
	isSlow := f.opening.acknowledge(tick, delay)
	if f.acked < f.wholeAt {
		f.ration.noteKeyframeDelay(now, delay)
	} else if f.ration.noteDelay(now, delay, f.sent-tick) {
		isSlow = true
	}
	if isSlow && !f.ration.isSlow() {
		f.ration.begin()
	}
}

// wholeFrames returns how many frames since the last keyframe, before that of this tick, have left the view whole.
func (f *flow) wholeFrames(now uint64) uint64 {
	if f.wholeAt == 0 {
		return 0
	}
	return now - f.wholeAt
}

// noteSent records a tick's frame.
func (f *flow) noteSent(now uint64, bytes int) {
	f.sent = now
	switch r := &f.ration; {
	case f.keyframeAt == now:
		r.keyframeBytes = bytes
	case f.wholeFrames(now) == 0:
		r.keyframeBytes += bytes
	default:
		r.batchBytes += (bytes - r.batchBytes) / int(min(f.wholeFrames(now), batchSample))
	}
}

// isBehind reports whether the client lags so much that sending should pause after this tick's frame. Lag does
// not count while a keyframe loads, or a slow connection would never finish loading a keyframe.
func (s *session) isBehind(env *environment) bool {
	if s.ration.isSlow() && env.duration(s.wholeFrames(env.tick())) >= s.ration.run {
		return true
	}
	loading := s.wholeAt == 0 || s.acked < s.wholeAt
	return s.isClogged(env) || !loading && env.duration(env.tick()-s.acked) > env.config.MaxLag+env.duration(s.grace)
}

func (s *session) isClogged(env *environment) bool {
	return s.queuedBytes() > env.config.MaxQueuedBytes
}

// queuedBytes returns how many bytes wait to be written to the client. It does not count a keyframe's snapshots,
// since a single snapshot may exceed Config.MaxQueuedBytes.
func (s *session) queuedBytes() int { return s.link.backlog() - s.windowBytes }

// mustWait reports whether a client gets no frame in this tick. A keyframe also waits while the link's queue is
// over its limit, because a client could send acknowledgements without reading.
func (s *session) mustWait(env *environment) bool {
	if s.behind || s.viewer != nil {
		return s.behind
	}
	return s.isClogged(env) || s.ration.isSlow() && env.duration(env.tick()-s.keyframeAt) < runInterval
}

// isStuck reports whether the client has acknowledged nothing for longer than Config.StuckAfter. It adds the
// time that a keyframe's snapshots take on a slow connection, since a client can acknowledge only whole frames.
func (s *session) isStuck(env *environment) bool {
	loading := min(time.Duration(s.windowBytes/slowestBytesPerSecond)*time.Second, maxLoadingFactor*env.config.StuckAfter)
	return env.duration(env.tick()-s.ackedAt) > env.config.StuckAfter+loading
}
