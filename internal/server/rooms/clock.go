package rooms

import (
	"context"
	"time"
)

const (
	// maxCatchUp is how many ticks a room runs back to back after a hiccup. Any
	// further time is given up: the room slows down instead of falling ever further behind.
	maxCatchUp = 3
	// overloadReports keeps an overloaded room from filling the log.
	overloadReports = 10 * time.Second
)

// clock is a host's account of time.
type clock struct {
	turn       turn
	isLate     bool // the next tick is due before this one has begun
	occupiedAt time.Time
	lost       time.Duration // since the last report
	reportedAt time.Time
}

func (h *host) tickUntilEnd(ctx context.Context) ending {
	<-h.set.begun
	h.publish(running)
	interval := time.Second / time.Duration(h.room.Config().TickRate)
	wait := max(interval, time.Until(h.firstTickAt.Add(briefRoom)))
	due, timer := time.Now().Add(wait), time.NewTimer(wait)
	h.firstTickAt, h.occupiedAt = due, due
	defer timer.Stop()
	for ctx.Err() == nil {
		select {
		case <-timer.C:
		case errand := <-h.errands:
			if errand(); h.stepEnding != notYet {
				return h.stepEnding
			}
			continue
		case <-ctx.Done():
			return shutDown
		}
		h.isLate = time.Since(due) > interval
		if h.tellNodes(); h.paused {
			h.idle()
		} else if why := h.tick(); why != notYet {
			return why
		}
		due = due.Add(interval)
		if late := time.Since(due); late > maxCatchUp*interval {
			due = due.Add(late)
			h.noteOverload(late)
		}
		timer.Reset(time.Until(due))
	}
	return shutDown
}

func (h *host) tick() ending {
	h.turn.begin()
	fault := h.room.Tick() // the room has logged it, and goes on
	h.turn.end(h.isLate)
	h.metrics.Ticked(h.room, fault != nil)
	h.probe.Ticked()
	if h.recorder != nil {
		h.recorder.Ticked()
	}
	h.publish(running)
	now := time.Now()
	h.printer.reportIfDue(now)
	h.set.tickedAt.Store(int64(now.Sub(h.set.born)))
	if _, hasClosed := h.room.Closed(); hasClosed {
		return closed
	}
	if h.room.Seated() > 0 || h.name == mainRoom {
		h.occupiedAt = now
	} else if now.Sub(h.occupiedAt) >= h.set.config.EmptyFor {
		if h.saverIfUsed().saveNow() == nil {
			return emptied
		}
		h.occupiedAt = now // it stays in memory until it can be saved
	}
	h.saverIfUsed().saveIfDue(now)
	return notYet
}

func (h *host) noteOverload(late time.Duration) {
	h.set.config.Metrics.Overloaded(late)
	if h.lost += late; time.Since(h.reportedAt) < overloadReports {
		return
	}
	slowest := h.room.Timings()[0]
	for _, timing := range h.room.Timings() {
		if timing.Took > slowest.Took {
			slowest = timing
		}
	}
	h.logger.Warn("the room is overloaded, and runs slower than its tick rate",
		"lost", h.lost.Round(time.Millisecond), "slowest", slowest.Name, "took", slowest.Took.Round(time.Microsecond))
	h.lost, h.reportedAt = 0, time.Now()
}
