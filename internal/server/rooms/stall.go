package rooms

// Go cannot interrupt a goroutine, so a rule that blocks holds its room for as long as it
// likes. This file keeps that trouble to the one room.

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

const (
	// stalledAfter is how long a room may take for its start or for a tick before it counts as stalled.
	stalledAfter = 5 * time.Second
	// endWithin is how long a stopping server waits for a room that has left its last tick. It
	// covers the save that is being written, the last save and the release of the claim.
	endWithin = 3*storeTimeout + stalledAfter
)

var errStalled = errors.New("the room has stalled")

// watchForStalls logs each room that stalls, and again if it goes on, until the set has ended.
func (s *Set) watchForStalls() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var stalled map[*host]bool
	for {
		select {
		case <-ticker.C:
		case <-s.life.Done():
			return
		}
		before := stalled
		stalled = map[*host]bool{}
		for _, h := range s.all() {
			stalled[h] = h.isStalled()
			if stalled[h] && !before[h] {
				h.survive(func() { h.logger.Error("the room has stalled, and its players get no answer", "in", h.activity()) })
			} else if before[h] && !stalled[h] {
				h.survive(func() { h.logger.Info("the room's stall is over") })
			}
		}
	}
}

func (h *host) isStalled() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.phase != ended && !h.awaitsRun && time.Since(h.infoAt) >= stalledAfter
}

// activity says what the host's goroutine is busy with.
func (h *host) activity() string {
	switch _, phase := h.status(); phase {
	case starting:
		return "its start"
	case ended:
		return "its end"
	}
	return cmp.Or(h.room.RunningRule(), "its tick, outside the rules")
}

// awaitEnd waits for the room of a server that has been stopping since a time. An error
// says that the room is left behind.
func (h *host) awaitEnd(since time.Time) error {
	endsWithin := func(limit time.Duration) bool {
		select {
		case <-h.done:
		case <-time.After(time.Until(since.Add(limit))):
		}
		return isClosed(h.done)
	}
	if endsWithin(stalledAfter) {
		return nil
	}
	if _, phase := h.status(); phase == ended && endsWithin(endWithin) {
		return nil
	}
	return fmt.Errorf("room %s has stalled in %s, and loses whatever came after its last save", h.name, h.activity())
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
