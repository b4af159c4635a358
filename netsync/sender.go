package netsync

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/systems"
)

// Sender encodes each tick, and queues a batch or a keyframe for every connected client.
type Sender struct {
	*environment
	sessions *Sessions
	history  *history

	encoder       *encoder.Encoder
	schemaVersion uint64
	rulesVersion  uint64
	catalog       []byte
	rules         rulesFrame
	meter         *encoder.Meter // nil unless SetMetered has turned counting on
	waker         waker

	// These buffers are reused for one frame after another.
	frame, sections []byte
	refused         []wire.Refusal
	notes, block    []byte
	encoded         map[*systems.Notification][]byte // this tick's notifications, each encoded once
	packer          wire.Packer
	viewers         []*encoder.Viewer
}

// SetMetered turns on or off the counting of bits for ComponentBits.
func (out *Sender) SetMetered(metered bool) {
	if !metered {
		out.meter = nil
	} else if out.meter == nil {
		out.meter = new(encoder.Meter)
	}
}

// ComponentBits returns, by component id, the bits that updates have taken since
// SetMetered, for all clients together and before compression.
func (out *Sender) ComponentBits() []uint64 {
	if out.meter == nil {
		return nil
	}
	return slices.Clone(out.meter[:len(out.room.World().Components())])
}

// encodeChanges finds what the tick has changed, and encodes the part that all clients share.
func (out *Sender) encodeChanges() {
	out.followSchemas()
	out.followRules()
	out.encoder.BeginTick(out.tick(), out.meter)
}

// sendBatches encodes each client's own part on all cores, and then queues the frames.
func (out *Sender) sendBatches() {
	for _, s := range out.sessions.list {
		if s.viewer != nil && s.viewer.Whole() {
			out.viewers = append(out.viewers, s.viewer)
		}
	}
	out.encoder.Prepare(out.viewers)
	clear(out.viewers)
	out.viewers = out.viewers[:0]
	for _, s := range out.sessions.list {
		out.send(s)
	}
	out.encoder.EndTick()
	clear(out.encoded)
	out.times.note(out.tick(), time.Now(), out.duration(1))
	out.waker.wake(out.sessions.list)
}

// send gives a client this tick's batch, or a keyframe, unless the client is behind.
func (out *Sender) send(s *session) {
	if s.link == nil || s.mustWait(out.environment) {
		out.skip(s)
		return
	}
	now := out.tick()
	if s.wantsResync && out.duration(now-s.keyframeAt) >= resyncInterval {
		s.viewer = nil
	}
	frame := out.startFrame(s)
	s.behind = s.isBehind(out.environment)
	out.gatherSections(s)

	header := out.results(s)
	s.noteEffects(out.room.Effects(s.player), now, s.kept.count)
	notifications := out.gatherNotifications(s, out.room.Notifications(s.player), &header)
	header.Partial = !s.viewer.Whole()
	endsOpening := s.opening.admit(now, len(frame)+len(out.sections), s.wholeFrames(now))
	header.WantsAck = s.behind || endsOpening || header.Partial || s.wholeAt == now || len(header.Refusals) > 0
	header.Checksum, header.HasChecksum = s.viewer.Checksum()
	if s.link.hasClock {
		header.Timing = s.timing.report(out.times.period, out.room.Rewinds())
		// A client that predicts needs this even in its first keyframe, before it could ask.
		if owed := s.controls.Owed(); owed != nil && (s.timing.asked || s.link.predicts && out.room.HasPredictedRules()) {
			header.Timing.Owed = owed
		}
	}

	out.frame = append(header.Append(frame, notifications), out.sections...)
	s.link.hold(out.frame)
	if endsOpening {
		s.link.withhold()
	}
	s.noteSent(now, len(out.frame))
	if s.behind {
		s.viewer = nil
		out.config.Stats.Skips.Add(1)
	}
}

func (out *Sender) startFrame(s *session) []byte {
	if s.viewer != nil {
		return wire.AppendBatch(scratch.Reset(out.frame))
	}
	now := out.tick()
	s.viewer = out.encoder.NewViewer(s.player)
	if s.link.predicts && out.room.HasPredictedRules() {
		s.viewer.SendExact(out.room.Builtins())
	}
	s.keyframeAt, s.wholeAt, s.wantsResync = now, 0, false
	out.config.Stats.Keyframes.Add(1)
	out.rules.sendTo(s.link)
	return wire.AppendKeyframe(out.frame[:0], out.history.epoch, now, out.catalog)
}

// gatherSections encodes a client's sections for this tick into out.sections. While a keyframe is being sent,
// further snapshots are added only if fewer than keyframeWindow bytes are unacknowledged.
func (out *Sender) gatherSections(s *session) {
	now, space := out.tick(), keyframeWindow-s.windowBytes
	out.sections = s.viewer.AppendSections(scratch.Reset(out.sections), space)
	if s.wholeAt != 0 {
		return
	}
	if space > 0 {
		s.windowBytes, s.windowEnd = s.windowBytes+len(out.sections), now
	}
	if s.viewer.Whole() {
		s.wholeAt = now
	}
}

// results returns a header with the command results that the client has not been sent yet.
func (out *Sender) results(s *session) (header wire.Header) {
	if s.answered != s.received {
		header.Commands, s.answered = s.received, s.received
	}
	out.refused = out.refused[:0]
	for i := range s.refusals {
		if f := &s.refusals[i]; f.sentAt == 0 {
			out.refused, f.sentAt = append(out.refused, f.Refusal), out.tick()
		}
	}
	// A rate limit refuses a command at once, before the game has run the commands ahead of it.
	slices.SortFunc(out.refused, func(a, b wire.Refusal) int { return cmp.Compare(a.Sequence, b.Sequence) })
	header.Refusals = out.refused
	return header
}

// sendFinalBatch gives a player who has left the outcomes of its commands and its last
// notifications. The batch is marked partial, since it says nothing of the world.
func (out *Sender) sendFinalBatch(s *session, pending []*systems.Notification) {
	if s.link != nil && s.keyframeAt != 0 && (s.answered != s.received || len(pending)+s.kept.count > 0 || s.dropped > 0) {
		header := out.results(s)
		header.Partial = true
		notifications := out.gatherNotifications(s, pending, &header)
		s.link.queue(header.Append(wire.AppendBatch(out.frame[:0]), notifications))
	}
}
