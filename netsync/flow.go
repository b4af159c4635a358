package netsync

import "time"

const (
	// keyframeWindow is how many bytes of a keyframe's snapshots may be unacknowledged.
	keyframeWindow   = 512 << 10
	slowestLine      = 16 << 10 // bytes a second
	maxLoadingFactor = 4        // times StuckAfter
	// resyncInterval keeps a client from making the server encode a keyframe on every tick.
	resyncInterval = time.Second
)

// flow is how far one connection's client has kept up. The transport cannot tell:
// it buffers for a long time before a write blocks. So lag is judged by the ticks
// that the client has acknowledged.
type flow struct {
	sent, acked uint64
	heardAt     uint64 // the last tick at which acked moved, or else the connection's first
	paused      bool   // nothing more is encoded until all that was sent is acknowledged
	wantsResync bool

	keyframeAt  uint64
	wholeAt     uint64 // the tick that completed the last keyframe, or 0 while it is under way
	grace       uint64 // ticks of lag that the last keyframe caused, and that are not yet made up
	windowBytes int    // of snapshots, sent since all of them were last acknowledged
	windowEnd   uint64 // the last tick that added to windowBytes

	answered uint64 // the last command that a frame has reported
}

func newFlow(now uint64) flow { return flow{sent: now - 1, acked: now - 1, heardAt: now} }

// acknowledge reports whether the tick is news.
func (f *flow) acknowledge(tick, now uint64) bool {
	if tick = min(tick, f.sent); tick <= f.acked {
		return false
	}
	if f.acked < f.wholeAt || now-tick < f.grace {
		f.grace = now - tick
	}
	f.acked, f.heardAt = tick, now
	if f.acked >= f.windowEnd {
		f.windowBytes = 0
	}
	if f.acked == f.sent {
		f.paused = false
	}
	return true
}

// isBehind reports whether a frame of this tick should be the client's last for now.
// A keyframe takes as long as it takes: otherwise a slow line would never see its end.
func (r *Replicator) isBehind(s *session) bool {
	loading := s.wholeAt == 0 || s.acked < s.wholeAt
	return r.isClogged(s) || !loading && r.ticks(r.room.Now().Number-s.acked) > r.config.MaxLag+r.ticks(s.grace)
}

func (r *Replicator) isClogged(s *session) bool { return s.queuedBytes() > r.config.MaxQueuedBytes }

// queuedBytes leaves snapshots out of the count, since one alone may exceed the limit.
func (s *session) queuedBytes() int { return s.link.backlog() - s.windowBytes }

// mustWait reports whether a client gets no frame in this tick. Acknowledgements
// alone do not earn a keyframe: a client could send them without reading.
func (r *Replicator) mustWait(s *session) bool {
	return s.paused || s.viewer == nil && r.isClogged(s)
}

// isStuck allows for the time that a keyframe's snapshots take on a slow line, since
// a client can acknowledge only whole frames.
func (r *Replicator) isStuck(s *session) bool {
	loading := min(time.Duration(s.windowBytes/slowestLine)*time.Second, maxLoadingFactor*r.config.StuckAfter)
	return r.ticks(r.room.Now().Number-s.heardAt) > r.config.StuckAfter+loading
}
