package backend

import (
	"cmp"
	"slices"
	"time"
)

// A turnOrder divides the time that a tick allows for scripts among a room's instances.
type turnOrder struct {
	count               uint64      // the number of turns so far
	finished, suspended []*instance // this tick's queues, by how each instance's last turn ended
}

// run gives instances their turns until the time limit has passed. Instances that finished
// their last turn come before those that were suspended. In each queue the instance that has
// waited longest comes first, and runs even if the time is up, so that no instance starves.
func (t *turnOrder) run(seats []*seat, clock func() time.Time, limit time.Duration) {
	for _, s := range seats {
		for in := range s.instances {
			if in.finished {
				t.finished = append(t.finished, in)
			} else if in.chunk != nil {
				t.suspended = append(t.suspended, in)
			}
		}
	}
	if len(t.finished)+len(t.suspended) > 0 {
		deadline := clock().Add(limit)
		t.finished = t.drain(t.finished, clock, deadline)
		t.suspended = t.drain(t.suspended, clock, deadline)
	}
}

// drain runs a queue's instances until the deadline, and returns the emptied queue.
func (t *turnOrder) drain(queue []*instance, clock func() time.Time, deadline time.Time) []*instance {
	slices.SortStableFunc(queue, func(a, b *instance) int { return cmp.Compare(a.turn, b.turn) })
	for _, in := range queue {
		if in.ended { // A new version has just replaced the instance.
			continue
		}
		t.count++
		in.turn = t.count
		if in.takeTurn(); !clock().Before(deadline) {
			break
		}
	}
	return slices.Delete(queue, 0, len(queue))
}
