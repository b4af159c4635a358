package rooms

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

const (
	// restartDelay is the least time between the first ticks of two successive runs of the room "main". It is also
	// the pause after any room's failed start, before the next attempt.
	restartDelay = time.Second
	// repeatLogEvery is how often a problem is logged that comes back with every restart.
	repeatLogEvery = time.Minute
)

// A restartHistory is passed from each room "main" to the next, since "main" restarts by itself.
// It keeps a game that closes or fails at once from restarting in a tight loop and filling the log.
type restartHistory struct {
	isRestart   bool
	firstTickAt time.Time
	// Each kind of problem has its own throttle, so that one kind does not hide another.
	failedStarts, failures, shortRuns logThrottle
}

// A logThrottle remembers when a recurring problem was last logged.
type logThrottle struct{ loggedAt time.Time }

// allow reports whether it is time to log the problem again.
func (t *logThrottle) allow() bool {
	if time.Since(t.loggedAt) < repeatLogEvery {
		return false
	}
	t.loggedAt = time.Now()
	return true
}

func (r *roomRunner) logFailedStart() {
	switch isFirstMain := r.name == mainRoom && !r.restarts.isRestart; {
	case isFirstMain || r.set.ctx.Err() != nil: // New returns the error, or the server is stopping anyway.
	case errors.Is(r.startErr, saves.ErrElsewhere) || errors.Is(r.startErr, saves.ErrUnavailable) || errors.Is(r.startErr, errNoSave): // The room is not at fault.
	case errors.Is(r.startErr, saves.ErrQuota):
		r.set.quotaWarnings.Do(func() { r.logger.Warn("new rooms are refused", "cause", r.startErr.Error()) })
	case r.restarts.failedStarts.allow():
		r.logger.Error("the room cannot start", "cause", r.startErr.Error())
	}
}

func (r *roomRunner) logClosed(reason string) {
	switch {
	case r.name != mainRoom:
		r.logger.Info("the room has closed", "reason", reason)
	case time.Since(r.restarts.firstTickAt) >= restartDelay:
		r.logger.Info("the room has closed, and starts anew", "reason", reason)
	case r.restarts.shortRuns.allow():
		r.logger.Warn("the room has closed within its first second, and starts anew at most once a second", "reason", reason)
	}
}
