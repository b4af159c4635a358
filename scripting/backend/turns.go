package backend

import (
	"cmp"
	"slices"
	"time"
)

// takeTurns runs instances until half of the tick has gone. Those that finished their
// last turn come first. Within each group the one that has waited longest does, and
// that one runs whatever the time, so none starves.
func (h *Host) takeTurns() {
	h.lineUp()
	if len(h.line) == 0 {
		return
	}
	deadline := h.config.Clock().Add(time.Second / time.Duration(2*h.room.Config().TickRate))
	others := slices.IndexFunc(h.line, func(in *instance) bool { return !in.finished })
	if others < 0 {
		others = len(h.line)
	}
	h.runUntil(deadline, h.line[:others])
	h.runUntil(deadline, h.line[others:])
	clear(h.line)
}

func (h *Host) lineUp() {
	h.line = h.line[:0]
	for _, s := range h.seats {
		for in := range s.instances {
			if in.chunk != nil {
				h.line = append(h.line, in)
			}
		}
	}
	slices.SortStableFunc(h.line, func(a, b *instance) int {
		switch {
		case a.finished == b.finished:
			return cmp.Compare(a.turn, b.turn)
		case a.finished:
			return -1
		}
		return 1
	})
}

func (h *Host) runUntil(deadline time.Time, group []*instance) {
	for _, in := range group {
		if in.ended { // its successor has just loaded
			continue
		}
		h.turns++
		in.turn = h.turns
		if in.takeTurn(); !h.config.Clock().Before(deadline) {
			return
		}
	}
}
