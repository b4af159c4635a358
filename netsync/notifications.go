package netsync

import (
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const (
	// maxNotificationBytes bounds one client's notifications in one tick. The rest are dropped.
	maxNotificationBytes = 4 << 20
	// maxKeptBytes bounds the notifications that wait for a slow client's next run, so that they cannot fill its line.
	maxKeptBytes = 8 << 10
)

// keptNotifications are those from the ticks between a slow client's runs.
type keptNotifications struct {
	encoded []byte
	count   int
}

// skip passes over a tick in which a client gets no frame. Only a slow client's notifications are kept.
func (out *Sender) skip(s *session) {
	pending, first := out.room.Notifications(s.player), -1
	if s.link != nil && s.ration.isSlow() && out.keep(&s.kept, pending) {
		first = s.kept.count - len(pending)
	} else {
		out.dropNotifications(s, len(pending))
	}
	s.noteEffects(out.room.Effects(s.player), out.tick(), first)
}

// keep adds all of a tick's notifications to those that are kept, or none if they do not fit.
func (out *Sender) keep(kept *keptNotifications, pending []*systems.Notification) bool {
	all := kept.encoded
	for _, n := range pending {
		if len(all)+len(out.encodeOnce(n)) > maxKeptBytes {
			return false
		}
		all = append(all, out.encodeOnce(n)...)
	}
	kept.encoded, kept.count = all, kept.count+len(pending)
	return true
}

func (out *Sender) encodeOnce(n *systems.Notification) []byte {
	if out.encoded[n] == nil {
		out.encoded[n] = wire.AppendNotification(nil, *n)
	}
	return out.encoded[n]
}

// gatherNotifications returns the block of a client's notifications, or nil. It
// counts in the header the notifications that the client has missed.
func (out *Sender) gatherNotifications(s *session, pending []*systems.Notification, header *wire.Header) []byte {
	kept := s.kept.count
	out.notes, s.kept = append(out.notes[:0], s.kept.encoded...), keptNotifications{}
	s.notified += s.dropped + uint64(kept+len(pending))
	for i, n := range pending {
		if len(out.notes) > maxNotificationBytes {
			out.dropNotifications(s, len(pending)-i)
			pending = pending[:i]
			break
		}
		out.notes = append(out.notes, out.encodeOnce(n)...)
	}
	header.Dropped, s.dropped = s.dropped, 0
	header.Effects = s.takeEffects(out.tick(), kept+len(pending))
	if len(out.notes) == 0 {
		return nil
	}
	out.block = out.packer.AppendBlock(out.block[:0], out.notes, true)
	return out.block
}

func (out *Sender) dropNotifications(s *session, n int) {
	s.dropped += uint64(n)
	out.config.Stats.DroppedNotifications.Add(uint64(n))
}
