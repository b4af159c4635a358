package rooms

import (
	"cmp"
	"context"
	"errors"
)

// An ending is why a room stops ticking.
type ending uint8

const (
	notYet   ending = iota
	shutDown        // the server stops
	emptied         // nobody has come, and the room is saved
	unwanted        // it has refused all who came, and is saved if it was restored
	closed          // by the game
	failed          // by a panic outside the game's rules
	evicted         // the node has lost its right to run the room
)

// end settles the save before it tells the clients, who may be back at once. Each step
// runs even if the one before has panicked.
func (h *host) end(why ending) (unsaved error) {
	hasNewCommands := h.room.StopSends()
	h.survive(func() { h.reportEnd(why) })
	dismiss := h.replicator.Close
	switch {
	case h.saver == nil:
	case why == closed, why == shutDown && h.set.config.InMemory:
		h.survive(h.saver.drop)
	case h.isUnused():
		h.survive(h.saver.leaveUntouched)
	default:
		unsaved, dismiss = h.keepSave(why, hasNewCommands), h.replicator.Suspend
	}
	h.survive(func() { dismiss(h.reasonFor(why)) })
	if why != shutDown {
		return nil
	}
	return unsaved
}

// keepSave leaves the room for its next host. Only one that has stopped in good order is final.
// One that has stopped by itself has just been saved, but outside code may have sent it commands since.
func (h *host) keepSave(why ending, hasNewCommands bool) (unsaved error) {
	isOrderly := why == shutDown || why == emptied || why == unwanted
	if why == shutDown || isOrderly && hasNewCommands {
		unsaved = guard(h.saver.saveNow)
	}
	final := isOrderly && unsaved == nil
	return errors.Join(unsaved, guard(func() error { return h.saver.release(final) }))
}

func (h *host) reportEnd(why ending) {
	switch why {
	case emptied:
		h.logger.Info("the room has stood empty, and stops")
	case unwanted:
		h.logger.Info("the room has refused all who came, and stops")
	case closed:
		given, _ := h.room.Closed()
		h.reportClosed(given)
	case evicted:
		h.logger.Warn("the room stops here, and goes on from its last save", "cause", context.Cause(h.saver.claim.Held()).Error())
	}
}

// reasonFor returns what the room's clients hear.
func (h *host) reasonFor(why ending) string {
	switch why {
	case emptied, unwanted:
		return "the room has stopped"
	case closed:
		given, _ := h.room.Closed()
		return cmp.Or(given, "the room has closed")
	case failed:
		return "the room has failed"
	case evicted:
		return "the room is moving to another node"
	}
	return ErrShuttingDown.Error()
}

// release frees whatever the room has got, even if it has not started.
func (h *host) release() {
	switch {
	case h.recorder == nil:
	case !h.wanted.Load():
		h.survive(h.recorder.Discard)
	default:
		h.survive(func() { h.recorder.Close() }) // it logs its own failure
	}
	h.survive(h.printer.report)
	if h.metrics != nil {
		h.metrics.Close()
	}
	if h.room != nil {
		h.survive(h.room.Release) // it runs the game's own hooks
	}
}
