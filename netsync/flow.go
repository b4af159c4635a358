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
)

// flow tracks how well one connection's client keeps up. The transport cannot tell:
// it buffers for a long time before a write blocks. So lag is judged by the ticks
// that the client has acknowledged.
type flow struct {
	sent, acked uint64 // the last tick that was sent, and the last that was acknowledged
	ackedAt     uint64 // the tick at which acked last rose, or else the connection's first tick
	behind      bool   // Nothing more is encoded until the client has acknowledged all that was sent.
	wantsResync bool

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
func (f *flow) advance(tick, now uint64) bool {
	if tick = min(tick, f.sent); tick <= f.acked {
		return false
	}
	if f.acked < f.wholeAt || now-tick < f.grace {
		f.grace = now - tick
	}
	f.acked, f.ackedAt = tick, now
	if f.acked >= f.windowEnd {
		f.windowBytes = 0
	}
	if f.acked == f.sent {
		f.behind = false
	}
	return true
}

// isBehind reports whether the client lags so much that sending should pause after this tick's frame. Lag does
// not count while a keyframe loads, or a slow connection would never finish loading a keyframe.
func (s *session) isBehind(env *environment) bool {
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
	return s.behind || s.viewer == nil && s.isClogged(env)
}

// isStuck reports whether the client has acknowledged nothing for longer than Config.StuckAfter. It adds the
// time that a keyframe's snapshots take on a slow connection, since a client can acknowledge only whole frames.
func (s *session) isStuck(env *environment) bool {
	loading := min(time.Duration(s.windowBytes/slowestBytesPerSecond)*time.Second, maxLoadingFactor*env.config.StuckAfter)
	return env.duration(env.tick()-s.ackedAt) > env.config.StuckAfter+loading
}
