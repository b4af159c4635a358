package netsync

import "time"

const (
	// openingBytes is how much a new connection is sent before anything is known of its line.
	openingBytes = 14 << 10
	// A line that brings a keyframe's acknowledgement within quickOpening is not judged further. Otherwise it is
	// too slow if the opening's last batch takes slowOpening longer than the keyframe.
	quickOpening = 250 * time.Millisecond
	slowOpening  = 120 * time.Millisecond
	// longestOpening is how long frames are withheld from a client that acknowledges nothing.
	longestOpening = 2 * time.Second
)

// An opening keeps a busy game from flooding a new connection. The transport would take seconds' worth of a slow line
// before the first acknowledgement could come. So frames beyond openingBytes are withheld until the acknowledgements
// show whether they should be sent or skipped.
type opening struct {
	isOver     bool
	bytes      int
	lastTick   uint64        // the last tick that is not withheld, or 0 while none is
	firstDelay time.Duration // from the keyframe to its acknowledgement, or 0 before that
}

// admit counts a frame that comes after this many whole frames. It reports whether later frames are to be withheld.
func (o *opening) admit(tick uint64, bytes int, wholeFrames uint64) (isLast bool) {
	if o.isOver || o.lastTick != 0 {
		return false
	}
	if o.bytes += bytes; o.bytes < openingBytes {
		return false
	}
	o.lastTick, o.isOver = tick, wholeFrames < 2 // With larger frames, delay may only mean that the transport starts slowly.
	return !o.isOver
}

// acknowledge takes the acknowledgement of a whole tick, and reports whether it shows the line to be too slow.
func (o *opening) acknowledge(tick uint64, delay time.Duration) (isSlow bool) {
	if o.isOver {
		return false
	}
	if o.firstDelay == 0 {
		o.firstDelay = delay
	}
	o.isOver = o.firstDelay < quickOpening || tick >= o.lastTick
	return o.isOver && delay >= o.firstDelay+slowOpening
}

// endOpening releases the frames that are withheld from a client, once its opening is over or has lasted too long.
func (s *session) endOpening(env *environment) {
	o := &s.opening
	isOvertaken := s.viewer == nil || s.keyframeAt > o.lastTick // Another keyframe makes the opening's delays useless.
	if o.lastTick != 0 && (o.isOver || isOvertaken || env.duration(env.tick()-o.lastTick) > longestOpening) {
		*o = opening{isOver: true}
		s.link.release()
	}
}
