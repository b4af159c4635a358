package netsync

// A replicator's state, in the encodings of package pack, is its epoch and a count of
// sessions. Each session has:
//
//	the player, its name, the hash of its resume token, and whether it has said goodbye
//	the last command taken; a count, and each refusal's number and reason
//	the last message that the client has; a count, and each later message as its frame
//
// Then comes the history, which version 1 lacks:
//
//	a count, and each cut's epoch and tick
//	if there is a cut, for each session an epoch and its last command that was kept
//
// Then come the moves, which are left out if there are none, as in versions 1 and 2:
//
//	a count, and each moved session's token hash, its entry's key, when to forget it, and its ticket
//	a count, and each used ticket's id, its expiry, and the player that it has let in

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
)

// AppendState appends what lets the clients come back to a restored room. Call it
// between two ticks, along with the room's AppendState.
func (r *Replicator) AppendState(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(dst, r.history.epoch), len(r.Sessions.list))
	for _, s := range r.Sessions.list {
		dst = append(pack.AppendText(pack.AppendUint(dst, s.player), s.name), s.token[:]...)
		dst = pack.AppendUint(pack.AppendUint(pack.AppendBool(dst, s.leaving), s.received), len(s.refusals))
		for _, f := range s.refusals {
			dst = pack.AppendText(pack.AppendUint(dst, f.Sequence), f.Reason)
		}
		dst = pack.AppendUint(pack.AppendUint(dst, s.outbox.acked), len(s.outbox.frames))
		for _, frame := range s.outbox.frames {
			dst = pack.AppendText(dst, frame)
		}
	}
	dst = r.history.append(dst, r.Sessions.list)
	transfers, arrivals := r.Sessions.transfers, r.admission.arrivals
	if transfers.forgetOld(); len(transfers.list)+len(arrivals.list) == 0 {
		return dst
	}
	return arrivals.append(transfers.append(dst))
}

// UpgradeState returns a state of version 1 in the current layout, with an empty history.
func UpgradeState(version1 []byte) []byte { return pack.AppendUint(slices.Clone(version1), 0) }

// Restore gives a new replicator of a restored room the sessions of a state. Their
// players count as disconnected from the first tick on.
//
// Set final if no tick has run since the state was saved, either in the original room or in a restored copy.
// Each command then still runs exactly once. Otherwise a new epoch begins: clients come back as the same players
// and are told what was undone, but the outcomes of the commands that were in flight are unknown.
func (r *Replicator) Restore(state []byte, final bool) error {
	in := &pack.Reader{Rest: state, Malformed: ecs.ErrBadState}
	table, epoch := r.Sessions, in.Uint()
	var sessions []*session
	for range in.Items {
		sessions = append(sessions, readSession(in, table.config.Limits))
	}
	r.history.read(in, sessions)
	if len(in.Rest) > 0 {
		table.transfers.read(in)
		r.admission.arrivals.read(in)
	}
	r.history.restoredAt = table.tick()
	if final {
		r.history.epoch = epoch
	} else {
		r.history.cutAt(cut{epoch, r.history.restoredAt}, sessions)
	}
	for _, s := range sessions {
		switch {
		case table.byPlayer[s.player] != nil || table.byToken[s.token] != nil:
			in.Fail("the session of player %d is listed twice", s.player)
		case in.Err == nil && table.room.Views().Of(s.player) != nil: // A player may leave between a tick and a save.
			table.add(s)
			table.restored = append(table.restored, s.player)
		}
	}
	return in.Finish()
}

func readSession(in *pack.Reader, limits wire.Limits) *session {
	s := newSession(ecs.Entity(in.Uint()), in.Text(), limits)
	s.restored = true
	copy(s.token[:], in.Take(uint64(len(s.token))))
	s.leaving, s.received = in.Bool(), in.Uint()
	for range in.Items {
		s.refusals = append(s.refusals, refusal{Refusal: wire.Refusal{Sequence: in.Uint(), Reason: in.Text()}})
	}
	s.outbox.acked = in.Uint()
	for range in.Items {
		s.outbox.add(slices.Clone(in.Bytes()))
	}
	return s
}
