package netsync

// A replicator's state, in the parts of package pack, is its epoch and a count of
// sessions. Each has:
//
//	the player, its name, the hash of its resume token, and whether it has said goodbye
//	the last command taken; a count, and each refusal's number and reason
//	the last message that the client has; a count, and each later message as its frame
//
// Then comes the history, which version 1 lacks:
//
//	a count, and each cut's epoch and tick
//	if there is a cut, for each session an epoch and its last command that was kept

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
)

// AppendState appends what lets the clients come back to a restored room. Call it
// between two ticks, along with the room's AppendState.
func (r *Replicator) AppendState(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(dst, r.epoch), len(r.sessions))
	for _, s := range r.sessions {
		dst = append(pack.AppendText(pack.AppendUint(dst, s.player), s.name), s.token[:]...)
		dst = pack.AppendUint(pack.AppendUint(pack.AppendBool(dst, s.leaving), s.received), len(s.refusals))
		for _, f := range s.refusals {
			dst = pack.AppendText(pack.AppendUint(dst, f.Sequence), f.Reason)
		}
		dst = pack.AppendUint(pack.AppendUint(dst, s.mail.heard), len(s.mail.frames))
		for _, frame := range s.mail.frames {
			dst = pack.AppendText(dst, frame)
		}
	}
	return r.history.append(dst, r.sessions)
}

// UpgradeState returns a state of version 1 in today's layout, with an empty history.
func UpgradeState(version1 []byte) []byte { return pack.AppendUint(slices.Clone(version1), 0) }

// Restore gives a new replicator of a restored room the sessions of a state. Their
// players count as disconnected from the first tick on.
//
// final says that no room has run on from the state, be it the one that it was taken of
// or one that it was restored to. Then each command still runs exactly once. Otherwise a
// new epoch begins: clients come back as the same players and hear what was undone, but
// the outcomes of the commands that were on their way are unknown.
func (r *Replicator) Restore(state []byte, final bool) error {
	in := &pack.Reader{Rest: state, Malformed: ecs.ErrBadState}
	epoch := in.Uint()
	var sessions []*session
	for range in.Items {
		sessions = append(sessions, r.readSession(in))
	}
	r.history = readHistory(in, sessions)
	r.history.restoredAt = r.room.Now().Number
	if final {
		r.epoch = epoch
	} else {
		r.history.cutAt(cut{epoch, r.history.restoredAt}, sessions)
	}
	for _, s := range sessions {
		switch {
		case r.byPlayer[s.player] != nil || r.byToken[s.token] != nil:
			in.Fail("the session of player %d is listed twice", s.player)
		case in.Err == nil && r.room.Views().Of(s.player) != nil: // a player may leave between a tick and a save
			r.addSession(s)
			r.stranded = append(r.stranded, s.player)
		}
	}
	return in.Finish()
}

func (r *Replicator) readSession(in *pack.Reader) *session {
	s := &session{player: ecs.Entity(in.Uint()), name: in.Text(), allowances: newAllowances(r.config.Limits), restored: true}
	copy(s.token[:], in.Take(uint64(len(s.token))))
	s.leaving, s.received = in.Bool(), in.Uint()
	for range in.Items {
		s.refusals = append(s.refusals, refusal{Refusal: wire.Refusal{Sequence: in.Uint(), Reason: in.Text()}})
	}
	s.mail.heard = in.Uint()
	for range in.Items {
		s.mail.keep(slices.Clone(in.Bytes()))
	}
	return s
}
