package rooms

import (
	"context"
	"sync/atomic"
)

// demand is whether anyone has a use for a room. Any client can make a room start, so
// until one is let in, the room makes no first save and its recording is not kept.
type demand struct {
	asking atomic.Int32 // clients who wait for the room's answer
	wanted atomic.Bool  // it is "main", a client has been admitted, or the operator has come to it
}

// isUnused reports whether the room is new, and has been of use to nobody.
func (h *host) isUnused() bool { return !h.wasRestored && !h.wanted.Load() }

// saverIfUsed returns nil, which saves nothing, for a room that is unused.
func (h *host) saverIfUsed() *saver {
	if h.isUnused() {
		return nil
	}
	return h.saver
}

// stopIfUnwanted ends a room that has turned away all who came, and returns once it has gone.
func (h *host) stopIfUnwanted(ctx context.Context) {
	if h.wanted.Load() {
		return
	}
	var stops bool
	err := h.betweenTicks(ctx, func() {
		if stops = !h.wanted.Load() && h.asking.Load() == 0 && h.saverIfUsed().saveNow() == nil; stops {
			h.stepEnding = unwanted
		}
	})
	if err == nil && stops {
		select {
		case <-h.done:
		case <-ctx.Done():
		}
	}
}
