package rooms

import (
	"cmp"
	"context"
	"errors"
)

// A stopReason is why a room stops ticking.
type stopReason uint8

const (
	keepRunning stopReason = iota
	shutDown               // the server stops
	emptied                // the room has had no players for Config.EmptyRoomTimeout, and is saved
	unwanted               // the room has refused every client that tried to join, and is saved if it was restored
	closed                 // the game has closed the room
	failed                 // there was a panic outside the game's rules
	evicted                // the node has lost its lock on the room
)

// stop ends the room. It finishes the save before it tells the clients, who may reconnect at once. Each step runs
// even if the step before has panicked.
func (r *roomRunner) stop(why stopReason) (unsaved error) {
	hasNewCommands := r.room.Inbox().Close()
	runIsolated(r.logger, func() { r.logStop(why) })
	disconnect := r.replicator.Close
	if why == shutDown && !r.set.savesOutlastServer() && !r.isUnused() {
		runIsolated(r.logger, r.deliverLast)
	}
	switch {
	case r.saver == nil:
		_ = r.spendTickets() // A ledger in memory does not fail.
	case r.isUnused() && r.dispatcher.copiedAt.IsZero():
		runIsolated(r.logger, r.saver.releaseUnchanged)
	case why == closed, why == shutDown && !r.set.savesOutlastServer(), r.isUnused(): // An unused room saves only to deliver.
		runIsolated(r.logger, r.saver.deleteSave)
	default:
		unsaved, disconnect = r.finishSave(why, hasNewCommands), r.replicator.Suspend
	}
	runIsolated(r.logger, func() { disconnect(r.reasonForClients(why)) })
	switch why {
	case shutDown:
		return unsaved
	case closed, emptied, unwanted:
		runIsolated(r.logger, r.dispatcher.settle)
	case failed, evicted:
		r.set.wakeLater(r.name, wakeFailedAfter)
	}
	return nil
}

// deliverLast delivers what the room has, when the server stops and the room will not come back.
func (r *roomRunner) deliverLast() {
	if r.saver != nil {
		r.saver.writing.Wait() // Batches have to come in order.
	}
	r.dispatcher.deliverUnsaved()
	r.dispatcher.flush(false)
}

// finishSave leaves the save for the room's next start, and marks it as final if the stop was orderly.
// An empty or unwanted room has just been saved, but Set.Send may have sent it commands since.
func (r *roomRunner) finishSave(why stopReason, hasNewCommands bool) (unsaved error) {
	isOrderly := why == shutDown || why == emptied || why == unwanted
	if why == shutDown || isOrderly && hasNewCommands {
		unsaved = catchPanic(r.saver.saveNow)
	}
	if why == shutDown {
		runIsolated(r.logger, func() { r.dispatcher.flush(true) })
	}
	final := isOrderly && unsaved == nil
	return errors.Join(unsaved, catchPanic(func() error { return r.saver.release(final) }))
}

// stopIfUnwanted stops a room that has refused every client that tried to join, and returns once the room has gone.
// A room that has something to deliver stops later, by itself.
func (r *roomRunner) stopIfUnwanted(ctx context.Context) {
	if r.wanted.Load() {
		return
	}
	var stops bool
	err := r.betweenTicks(ctx, func() {
		r.hasRefused = true
		if stops = r.saveIfUnwanted(); stops {
			r.pendingStop = unwanted
		}
	})
	if err == nil && stops {
		_ = r.awaitDone(ctx) // The client gets its refusal either way.
	}
}

// saveIfUnwanted reports whether the room has refused all who came, and is ready to stop.
func (r *roomRunner) saveIfUnwanted() bool {
	if !r.hasRefused || r.wanted.Load() || r.joining.Load() > 0 || r.hasToDeliver() {
		return false
	}
	r.hasRefused = false // If the save fails, the room stops once it has stood empty.
	return r.saverIfUsed().saveNow() == nil
}

func (r *roomRunner) logStop(why stopReason) {
	switch why {
	case emptied:
		r.logger.Info("the room has stood empty, and stops")
	case unwanted:
		r.logger.Info("the room has refused all who came, and stops")
	case closed:
		given, _ := r.room.Closed()
		r.logClosed(given)
	case evicted:
		r.logger.Warn("the room stops here, and goes on from its last save", "cause", context.Cause(r.saver.lock.Held()).Error())
	}
}

func (r *roomRunner) reasonForClients(why stopReason) string {
	switch why {
	case emptied, unwanted:
		return "the room has stopped"
	case closed:
		given, _ := r.room.Closed()
		return cmp.Or(given, "the room has closed")
	case failed:
		return "the room has failed"
	case evicted:
		return "the room is moving to another node"
	}
	return ErrShuttingDown.Error()
}

// release frees whatever the runner has created, even if the room has not started.
func (r *roomRunner) release() {
	if r.dispatcher != nil {
		r.dispatcher.deliverer.Close()
	}
	switch {
	case r.recorder == nil:
	case !r.wanted.Load():
		runIsolated(r.logger, r.recorder.Discard)
	default:
		runIsolated(r.logger, func() { r.recorder.Close() }) // Close logs its own failure.
	}
	runIsolated(r.logger, r.printer.warn)
	if r.metrics != nil {
		r.metrics.Close()
	}
	if r.room != nil {
		runIsolated(r.logger, r.room.Release) // Release runs the game's own hooks.
	}
}
