package netsync

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
)

// maxCuts bounds the history of a room that crashes again and again.
const maxCuts = 64

// A history records each time that a room has gone back to a save, so that a client can be
// told what was undone, even if the client returns several restores later.
type history struct {
	epoch      uint64 // a random id, which changes whenever the room goes back to a save
	cuts       []cut  // the oldest first
	kept       map[tokenHash]keptCommands
	restoredAt uint64 // the tick of the save that the room was last restored from
}

// A cut records that an epoch ended because the room went back to a save. tick is the tick of that save.
type cut struct{ epoch, tick uint64 }

// keptCommands holds the sequence number of a session's last command that survived a cut, and that command's epoch.
type keptCommands struct{ epoch, last uint64 }

// cutAt ends an epoch. In the next epoch, commands are numbered from 1 again.
func (h *history) cutAt(c cut, sessions []*session) {
	h.cuts = append(h.cuts[max(0, len(h.cuts)+1-maxCuts):], c)
	for _, s := range sessions {
		if s.received > 0 { // Otherwise the client may still know only an earlier epoch.
			h.kept[s.token] = keptCommands{c.epoch, s.received}
		}
		s.restartNumbering()
	}
}

// rollbackFor returns what the room has lost since a client was last connected, or nil.
// known is the client's session, or nil if the room does not have it.
func (h *history) rollbackFor(request Request, known *session) *wire.Rollback {
	switch {
	case !request.Resuming():
		return nil
	case request.epoch == h.epoch:
		if known != nil && known.restored && request.answered > known.received { // An operator has restored a backup.
			return &wire.Rollback{Tick: h.restoredAt, Kept: known.received}
		}
		return nil
	case len(h.cuts) == 0 && known != nil: // The room was saved in version 1, which does not record cuts.
		return nil
	}
	// If the client's epoch is not among the cuts, it was never saved. Everything since the last cut is then
	// lost, or everything since the room's start if there is no cut.
	var rollback wire.Rollback
	for _, c := range h.cuts {
		if rollback.Tick = c.tick; c.epoch == request.epoch {
			break
		}
	}
	if kept := h.kept[hashToken(request.resume)]; kept.epoch == request.epoch {
		rollback.Kept = kept.last
	}
	return &rollback
}

// append encodes the history for a save, leaving out the sessions that have ended.
func (h *history) append(dst []byte, sessions []*session) []byte {
	dst = pack.AppendUint(dst, len(h.cuts))
	for _, c := range h.cuts {
		dst = pack.AppendUint(pack.AppendUint(dst, c.epoch), c.tick)
	}
	if len(h.cuts) == 0 {
		return dst
	}
	for _, s := range sessions {
		kept := h.kept[s.token]
		dst = pack.AppendUint(pack.AppendUint(dst, kept.epoch), kept.last)
	}
	return dst
}

func (h *history) read(in *pack.Reader, sessions []*session) {
	h.kept = map[tokenHash]keptCommands{}
	for range in.Items {
		h.cuts = append(h.cuts, cut{in.Uint(), in.Uint()})
	}
	if len(h.cuts) == 0 {
		return
	}
	for _, s := range sessions {
		h.kept[s.token] = keptCommands{in.Uint(), in.Uint()}
	}
}
