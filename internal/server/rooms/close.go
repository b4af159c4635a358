package rooms

import (
	"context"
	"time"
)

const (
	// closingStep is how often a closed room looks at its outbox.
	closingStep = 20 * time.Millisecond
	// askCreatorEvery is how often a closed room reads its creator's save; see Set.mayCreateAgain.
	askCreatorEvery = localSaveEvery
)

// closesWhenEmpty reports whether nobody could use the room once it has stood empty.
func (r *roomRunner) closesWhenEmpty() bool {
	return r.room.Config().Created && !r.room.Config().KeepPlayers
}

// finishClosing keeps a closed room in memory, without ticks, until its save can be deleted: everything has left its
// outbox, its creator is done with it, and its tickets are spent. Clients who are moving hear where to, and then the others
// hear of the end.
func (r *roomRunner) finishClosing(ctx context.Context) stopReason {
	if r.isUnused() {
		return closed
	}
	r.room.Inbox().Close()
	box := r.room.Outbox()
	if r.saver == nil {
		r.dispatcher.deliverUnsaved()
	} else {
		box.Batch() // This releases the players' accounts.
		r.afterNextSave(func() {})
	}
	hasClients, askCreatorAt := true, time.Now()
	for {
		now := time.Now()
		if box.Len() == 0 && !now.Before(askCreatorAt) {
			if !r.set.mayCreateAgain(ctx, r.creator, r.name) && r.spendTickets() == nil {
				return closed
			}
			askCreatorAt = now.Add(askCreatorEvery)
		}
		if hasClients && !r.dispatcher.hasMoves() {
			hasClients = false
			r.replicator.Close(r.reasonForClients(closed))
		}
		r.idle()
		select {
		case <-time.After(closingStep):
		case task := <-r.tasks:
			task()
		case <-ctx.Done():
			return shutDown
		}
	}
}
