package rooms

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

const (
	// briefRoom is the least time from the first tick of one "main" to that of the next,
	// and from a failed start of any room to the next attempt.
	briefRoom = time.Second
	// repeatReports is how often a trouble is logged that comes back with every "main".
	repeatReports = time.Minute
)

// lineage is what one room "main" hands to the next, which starts by itself. It keeps a
// game that closes or fails at once from spinning, and from filling the log.
type lineage struct {
	follows     bool
	firstTickAt time.Time
	// Each trouble has its own pace, so that one does not hide another.
	failedStarts, failures, briefRuns lastReport
}

// lastReport is when a lasting trouble was last logged.
type lastReport struct{ at time.Time }

// follow takes over from an earlier host, if there was one. That one has ended.
func (h *host) follow(earlier *host) {
	if earlier != nil {
		h.lineage = earlier.lineage
		h.follows = true
	}
}

// mayRepeat reports whether it is time to log the trouble again.
func (r *lastReport) mayRepeat() bool {
	if time.Since(r.at) < repeatReports {
		return false
	}
	r.at = time.Now()
	return true
}

func (h *host) reportFailedStart() {
	switch isFirstMain := h.name == mainRoom && !h.follows; {
	case isFirstMain || h.set.life.Err() != nil: // New returns the error, or it does not matter
	case errors.Is(h.startErr, saves.ErrElsewhere) || errors.Is(h.startErr, saves.ErrUnavailable): // no fault of the room's
	case errors.Is(h.startErr, saves.ErrQuota):
		h.set.quotaReports.Do(func() { h.logger.Warn("new rooms are refused", "cause", h.startErr.Error()) })
	case h.failedStarts.mayRepeat():
		h.logger.Error("the room cannot start", "cause", h.startErr.Error())
	}
}

func (h *host) reportClosed(reason string) {
	switch {
	case h.name != mainRoom:
		h.logger.Info("the room has closed", "reason", reason)
	case time.Since(h.firstTickAt) >= briefRoom:
		h.logger.Info("the room has closed, and starts anew", "reason", reason)
	case h.briefRuns.mayRepeat():
		h.logger.Warn("the room has closed within its first second, and starts anew at most once a second", "reason", reason)
	}
}
