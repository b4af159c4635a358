package netsync

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
)

// maxCuts bounds the history of a room that crashes again and again.
const maxCuts = 64

// A history knows where crashes have cut a room's past, so that a client can be told what
// it has lost, even if it returns several restores later.
type history struct {
	cuts       []cut // the oldest first
	kept       map[tokenHash]keptCommands
	restoredAt uint64 // the tick of the state that the room has last carried on from
}

// A cut is the end of an epoch: the tick of the save from which the room went on.
type cut struct{ epoch, tick uint64 }

// keptCommands is the last of a session's commands in an epoch that a cut has left standing.
type keptCommands struct{ epoch, last uint64 }

// cutAt ends an epoch. Commands are numbered anew in the next.
func (h *history) cutAt(c cut, sessions []*session) {
	h.cuts = append(h.cuts[max(0, len(h.cuts)+1-maxCuts):], c)
	for _, s := range sessions {
		if s.received > 0 { // otherwise the client may still know only an earlier epoch
			h.kept[s.token] = keptCommands{c.epoch, s.received}
		}
		s.received, s.refusals, s.mail = 0, nil, mail{}
	}
}

// rollbackFor returns what the room has lost since a client was last here, or nil. epoch is
// the present one, and known is the client's session if the room has it.
func (h *history) rollbackFor(request Request, epoch uint64, known *session) *wire.Rollback {
	switch {
	case !request.Resuming():
		return nil
	case request.epoch == epoch:
		if known != nil && known.restored && request.answered > known.received { // an operator has put a backup in place
			return &wire.Rollback{Tick: h.restoredAt, Kept: known.received}
		}
		return nil
	case len(h.cuts) == 0 && known != nil: // the cut is in a state of version 1, which does not tell where
		return nil
	}
	// An epoch that is not listed was never saved: it is lost back to the last cut, or to the room's start.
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

// append leaves out the sessions that have ended.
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

func readHistory(in *pack.Reader, sessions []*session) history {
	h := history{kept: map[tokenHash]keptCommands{}}
	for range in.Items {
		h.cuts = append(h.cuts, cut{in.Uint(), in.Uint()})
	}
	if len(h.cuts) == 0 {
		return h
	}
	for _, s := range sessions {
		h.kept[s.token] = keptCommands{in.Uint(), in.Uint()}
	}
	return h
}
