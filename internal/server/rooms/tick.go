package rooms

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/tickwire/tickwire/systems"
)

const (
	// maxCatchUp is how many ticks a room runs back to back after a delay. Any further
	// time is given up: the room slows down instead of falling ever further behind.
	maxCatchUp = 3
	// overloadLogEvery keeps an overloaded room from filling the log.
	overloadLogEvery = 10 * time.Second
	// keepAliveEvery is how often a paused room sends its clients a keep-alive. It is well below the silence after
	// which a client gives up.
	keepAliveEvery = 500 * time.Millisecond
)

// tickWhileLocked is tickUntilStop, except that it also ends when the server loses its lock on the room.
func (r *roomRunner) tickWhileLocked(ctx context.Context) stopReason {
	held := context.Background()
	if r.saver != nil {
		held = r.saver.lock.Held()
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(held, stop)()
	why := r.tickUntilStop(ctx)
	if why == closed {
		why = r.finishClosing(ctx)
	}
	if why == closed || held.Err() == nil {
		return why
	}
	return evicted
}

// tickUntilStop is the room's main loop. It ticks at the tick rate, and runs tasks in between.
func (r *roomRunner) tickUntilStop(ctx context.Context) stopReason {
	<-r.set.begun
	r.publish()
	if _, hasClosed := r.room.Closed(); hasClosed && r.wasRestored {
		return closed
	}
	interval := time.Second / time.Duration(r.room.Config().TickRate)
	wait := max(interval, time.Until(r.restarts.firstTickAt.Add(restartDelay)))
	due, timer := time.Now().Add(wait), time.NewTimer(wait)
	r.restarts.firstTickAt, r.occupiedAt = due, due
	defer timer.Stop()
	for ctx.Err() == nil {
		select {
		case <-timer.C:
		case task := <-r.tasks:
			task()
			if r.pendingStop != keepRunning {
				return r.pendingStop
			}
			continue
		case <-ctx.Done():
			return shutDown
		}
		r.slot.isLate = time.Since(due) > interval
		r.sendNodeList()
		if r.paused {
			r.idle()
		} else if why := r.tick(); why != keepRunning {
			return why
		}
		due = due.Add(interval)
		if late := time.Since(due); late > maxCatchUp*interval {
			due = due.Add(late)
			r.set.metrics.Overloaded(late)
			r.overload.add(late, r.room, r.logger)
		}
		timer.Reset(time.Until(due))
	}
	return shutDown
}

func (r *roomRunner) tick() stopReason {
	r.dispatcher.collect()
	r.slot.acquire()
	fault := r.room.Tick() // The room has logged the fault, and goes on.
	r.slot.release()
	r.metrics.Ticked(r.room, fault != nil)
	r.probe.Ticked()
	r.publish()
	now := time.Now()
	r.printer.warnIfDue(now)
	r.set.noteProgress(now)
	if _, hasClosed := r.room.Closed(); hasClosed {
		return closed
	}
	if r.saveIfUnwanted() {
		return unwanted
	}
	if r.room.Seated() > 0 || r.name == mainRoom {
		r.occupiedAt = now
	} else if now.Sub(r.occupiedAt) >= r.set.config.EmptyRoomTimeout && !r.hasToDeliver() {
		if r.closesWhenEmpty() {
			r.room.Close("it has stood empty")
			return closed
		}
		if r.saverIfUsed().saveNow() == nil {
			return emptied
		}
		r.occupiedAt = now // The room stays in memory until it can be saved.
	}
	r.dispatcher.boards.Update(r.room.Outbox(), now)
	r.saveIfDue(now)
	return keepRunning
}

// idle takes the place of each tick of a paused or closed room, so that there is nothing to catch up on
// afterwards. It keeps the room connected, healthy, saved and in memory.
func (r *roomRunner) idle() {
	now := time.Now()
	r.set.noteProgress(now)
	r.occupiedAt = now
	r.dispatcher.collect()
	r.publish()
	if now.Sub(r.keptAliveAt) >= keepAliveEvery {
		r.keptAliveAt = now
		r.replicator.Sessions.KeepAlive()
	}
	r.saveIfDue(now)
}

// An overloadLog adds up the time that a room skips because it cannot keep up, and logs a warning now and then.
type overloadLog struct {
	lost     time.Duration // since the last warning
	loggedAt time.Time
}

func (o *overloadLog) add(lost time.Duration, room *systems.Room, logger *slog.Logger) {
	if o.lost += lost; time.Since(o.loggedAt) < overloadLogEvery {
		return
	}
	slowest := slices.MaxFunc(room.Timings(), func(a, b systems.Timing) int { return cmp.Compare(a.Took, b.Took) })
	logger.Warn("the room is overloaded, and runs slower than its tick rate",
		"lost", o.lost.Round(time.Millisecond), "slowest", slowest.Name, "took", slowest.Took.Round(time.Microsecond))
	o.lost, o.loggedAt = 0, time.Now()
}
