package rooms

// Go cannot interrupt a goroutine, so a rule that blocks holds its room for as long as it
// likes. This file keeps such a stall from harming other rooms.

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// stalledAfter is how long a room may take for its start or for a tick before it counts as stalled.
	stalledAfter = 5 * time.Second
	// stopWithin is how long a stopping server waits for a room that has finished its last tick. It covers the save
	// that is being written, the last save and the release of the lock.
	stopWithin = 3*storeTimeout + stalledAfter
)

var errStalled = errors.New("the room has stalled")

// watchForStalls logs each room that stalls, and again when the room recovers, until the set has stopped.
func (s *Set) watchForStalls() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var stalled map[*roomRunner]bool
	for {
		select {
		case <-ticker.C:
		case <-s.ctx.Done():
			return
		}
		before := stalled
		stalled = map[*roomRunner]bool{}
		for _, r := range s.all() {
			stalled[r] = r.status.isStalled()
			if stalled[r] && !before[r] {
				runIsolated(r.logger, func() { r.logger.Error("the room has stalled, and its players get no answer", "in", r.activity()) })
			} else if before[r] && !stalled[r] {
				runIsolated(r.logger, func() { r.logger.Info("the room's stall is over") })
			}
		}
	}
}

// activity says what the runner's goroutine is busy with.
func (r *roomRunner) activity() string {
	switch _, phase := r.status.get(); phase {
	case starting:
		return "its start"
	case stopped:
		return "its end"
	}
	return cmp.Or(r.room.RunningRule(), "its tick, outside the rules")
}

// awaitShutdown waits for the room to stop, counting from when the server began to stop. An error
// says that the room has stalled and is left behind.
func (r *roomRunner) awaitShutdown(since time.Time) error {
	stopsWithin := func(limit time.Duration) bool {
		select {
		case <-r.done:
		case <-time.After(time.Until(since.Add(limit))):
		}
		return wait.IsClosed(r.done)
	}
	if stopsWithin(stalledAfter) {
		return nil
	}
	if r.status.is(stopped) && stopsWithin(stopWithin) {
		return nil
	}
	return fmt.Errorf("room %s has stalled in %s, and loses whatever came after its last save", r.name, r.activity())
}
