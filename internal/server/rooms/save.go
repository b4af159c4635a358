package rooms

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire/systems/outbox"
)

// urgentSaveAfter is the least time between two saves that someone waits for. It lets one save serve many moves.
const urgentSaveAfter = 25 * time.Millisecond

// loadSave locks the room in the store, creates r.saver, and returns the room's last save.
// If only the save is bad, r.saver is set despite the error, and holds the lock.
func (r *roomRunner) loadSave(ctx context.Context) (saveBody, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	lock, save, err := r.set.store.Lock(ctx, r.name)
	if err != nil {
		return saveBody{}, err
	}
	every := localSaveEvery
	if r.set.cluster != nil {
		every = clusterSaveEvery
	}
	// The first save comes at a random time, so that rooms that start together do not save together.
	r.saver = &saver{
		lock: lock, copyRoom: r.copyRoom, logger: r.logger, metrics: r.set.metrics,
		wasFinal: save.Final, every: every, dueAt: time.Now().Add(rand.N(every)),
	}
	if r.set.config.AllowDataLoss {
		r.saver.original = save.Body
	}
	from, err := parseSaveBody(save.Body)
	if err == nil {
		err = from.checkGame(r.game.Settings().Name)
	}
	if err != nil {
		err = fmt.Errorf("restoring room %s: %w", r.name, err)
	}
	return from, err
}

// copyRoom appends the body of a save to dst. deliver sends off what leaves the room with that save.
func (r *roomRunner) copyRoom(dst []byte) (body []byte, deliver func()) {
	batch, deliver := r.dispatcher.copyBatch()
	_, hasClosed := r.room.Closed()
	r.sessions = r.replicator.AppendState(r.sessions[:0])
	head := saveBody{
		game: r.game.Settings().Name, seed: r.room.Config().Seed, sessions: r.sessions, creator: r.creator,
		isUnfinished: len(batch.Entries)+len(batch.Holdings) > 0 || hasClosed || r.closesWhenEmpty(),
	}
	for _, entry := range batch.Entries {
		if create, is := entry.Action.(outbox.Create); is {
			head.creating = append(head.creating, create.Room)
		}
	}
	return r.room.AppendState(head.append(dst)), deliver
}

// isUnused reports whether the room needs no save: it is new, neither a client nor the operator has used it yet, and
// it has nothing to deliver. See roomRunner.wanted.
func (r *roomRunner) isUnused() bool { return !r.wasRestored && !r.wanted.Load() && !r.hasToDeliver() }

// saverIfUsed returns the room's saver. For an unused room it returns a nil saver, which saves nothing.
func (r *roomRunner) saverIfUsed() *saver {
	if r.isUnused() {
		return nil
	}
	return r.saver
}

// hasToDeliver reports whether the room's outbox keeps it from stopping.
func (r *roomRunner) hasToDeliver() bool { return r.room.Outbox().Len() > 0 }

// saveIfDue begins a save if it is time for one. Whatever waits in the outbox brings that time forward. A room that is
// not saved delivers instead.
func (r *roomRunner) saveIfDue(now time.Time) {
	box, since := r.room.Outbox(), now.Sub(r.dispatcher.copiedAt)
	switch {
	case r.isUnused():
	case r.saver != nil:
		isUrgent := box.Urgent() || len(r.saver.asked) > 0
		r.saver.saveIfDue(now, isUrgent && since >= urgentSaveAfter || box.HasNew() && since >= localSaveEvery)
	case box.HasNew() || r.room.HasProfiles() && since >= localSaveEvery:
		r.dispatcher.deliverUnsaved()
	}
}

// afterNextSave asks for a save soon, and calls stored, on any goroutine, once the room's present state is safe. If the
// room stops first, stored is never called. Call afterNextSave on the room's goroutine.
func (r *roomRunner) afterNextSave(stored func()) {
	if r.saver == nil {
		stored()
	} else {
		r.saver.asked = append(r.saver.asked, stored)
	}
}
