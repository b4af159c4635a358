package rooms

import (
	"context"
	"fmt"
	"runtime/debug"
)

// live runs the room from its start to its end. It returns an error if the server has
// stopped, and the room's last state is lost.
func (h *host) live(ctx context.Context) error {
	if h.startErr = guard(func() error { return h.start(ctx) }); h.startErr != nil {
		h.giveUp(ctx)
		return nil
	}
	h.startedShut = !h.room.Joinable()
	h.publish(running)
	close(h.ready)
	why := failed
	if err := guard(func() error { why = h.tickWhileHeld(ctx); return nil }); err != nil && h.failures.mayRepeat() {
		h.reportPanic("the room has failed", err)
	}
	h.publish(ended)
	defer h.release()
	return h.end(why)
}

func (h *host) tickWhileHeld(ctx context.Context) ending {
	if h.saver == nil {
		return h.tickUntilEnd(ctx)
	}
	held := h.saver.claim.Held()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(held, stop)()
	if why := h.tickUntilEnd(ctx); why == closed || held.Err() == nil {
		return why
	}
	return evicted
}

// guard keeps a panic to its room.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// survive runs a step that the next ones can do without, and logs its panic.
func (h *host) survive(step func()) {
	if err := guard(func() error { step(); return nil }); err != nil {
		h.reportPanic("a panic was kept to its room", err)
	}
}

func (h *host) reportPanic(message string, cause error) {
	defer func() { _ = recover() }() // the logger may be what panics, and then nobody is left to tell
	h.logger.Error(message, "cause", cause.Error())
}
