package netsync

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/systems"
)

// maxNotificationBytes bounds one client's notifications in one tick. The rest are dropped.
const maxNotificationBytes = 4 << 20

// sender holds the buffers in which one frame at a time is put together.
type sender struct {
	frame, sections []byte
	refused         []wire.Refusal
	notes, block    []byte
	encoded         map[*systems.Notification][]byte // those of this tick
	packer          wire.Packer
	viewers         []*encoder.Viewer
}

// prepareViewers encodes what is personal to each client that is following, on all cores.
func (r *Replicator) prepareViewers() {
	for _, s := range r.sessions {
		if s.viewer != nil && s.viewer.Whole() {
			r.viewers = append(r.viewers, s.viewer)
		}
	}
	r.encoder.Prepare(r.viewers)
	clear(r.viewers)
	r.viewers = r.viewers[:0]
}

// send gives a client this tick's batch, or a keyframe, unless it is behind.
func (r *Replicator) send(s *session) {
	if s.link == nil || r.mustWait(s) {
		r.dropNotifications(s, len(r.room.Notifications(s.player)))
		return
	}
	now := r.room.Now().Number
	if s.wantsResync && r.ticks(now-s.keyframeAt) >= resyncInterval {
		s.viewer = nil
	}
	frame := r.startFrame(s)
	s.paused = r.isBehind(s)
	r.gatherSections(s)

	header := r.results(s)
	notifications := r.gatherNotifications(s, r.room.Notifications(s.player), &header)
	header.Partial = !s.viewer.Whole()
	header.WantsAck = s.paused || header.Partial || s.wholeAt == now || len(header.Refusals) > 0
	header.Checksum, header.HasChecksum = s.viewer.Checksum()

	r.frame = append(header.Append(frame, notifications), r.sections...)
	s.link.hold(r.frame)
	if s.sent = now; s.paused {
		s.viewer = nil
		r.config.Stats.Skips.Add(1)
	}
}

func (r *Replicator) startFrame(s *session) []byte {
	if s.viewer != nil {
		return wire.AppendBatch(scratch.Reset(r.frame))
	}
	now := r.room.Now().Number
	s.viewer = r.encoder.NewViewer(s.player)
	s.keyframeAt, s.wholeAt, s.wantsResync = now, 0, false
	r.config.Stats.Keyframes.Add(1)
	return wire.AppendKeyframe(r.frame[:0], r.epoch, now, r.catalog)
}

// gatherSections paces a keyframe's snapshots by the client's acknowledgements.
func (r *Replicator) gatherSections(s *session) {
	now, room := r.room.Now().Number, keyframeWindow-s.windowBytes
	r.sections = s.viewer.AppendSections(scratch.Reset(r.sections), room)
	if s.wholeAt != 0 {
		return
	}
	if room > 0 {
		s.windowBytes, s.windowEnd = s.windowBytes+len(r.sections), now
	}
	if s.viewer.Whole() {
		s.wholeAt = now
	}
}

// results returns a header with the outcomes that the client has not been sent.
func (r *Replicator) results(s *session) (header wire.Header) {
	if s.answered != s.received {
		header.Commands, s.answered = s.received, s.received
	}
	r.refused = r.refused[:0]
	for i := range s.refusals {
		if f := &s.refusals[i]; f.sentAt == 0 {
			r.refused, f.sentAt = append(r.refused, f.Refusal), r.room.Now().Number
		}
	}
	// Limits refuse a command before the game has run those ahead of it.
	slices.SortFunc(r.refused, func(a, b wire.Refusal) int { return cmp.Compare(a.Sequence, b.Sequence) })
	header.Refusals = r.refused
	return header
}

// sendLastWords gives a player who has left the outcomes of its commands and its last
// notifications. The batch is marked partial, since it says nothing of the world.
func (r *Replicator) sendLastWords(s *session, heard []*systems.Notification) {
	if s.link != nil && s.keyframeAt != 0 && (s.answered != s.received || len(heard) > 0 || s.dropped > 0) {
		header := r.results(s)
		header.Partial = true
		notifications := r.gatherNotifications(s, heard, &header)
		s.link.queue(header.Append(wire.AppendBatch(r.frame[:0]), notifications))
	}
}

// gatherNotifications returns the block of a client's notifications, or nothing. It
// counts in the header those that the client has missed.
func (r *Replicator) gatherNotifications(s *session, heard []*systems.Notification, header *wire.Header) []byte {
	r.notes = r.notes[:0]
	s.notified += s.dropped + uint64(len(heard))
	for i, n := range heard {
		if len(r.notes) > maxNotificationBytes {
			r.dropNotifications(s, len(heard)-i)
			break
		}
		if r.encoded[n] == nil {
			r.encoded[n] = wire.Notification(*n).Append(nil)
		}
		r.notes = append(r.notes, r.encoded[n]...)
	}
	header.Dropped, s.dropped = s.dropped, 0
	if len(r.notes) == 0 {
		return nil
	}
	r.block = r.packer.AppendBlock(r.block[:0], r.notes, true)
	return r.block
}

func (r *Replicator) dropNotifications(s *session, n int) {
	s.dropped += uint64(n)
	r.config.Stats.DroppedNotifications.Add(uint64(n))
}
