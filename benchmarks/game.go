package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// Play says how MeasureGame plays a game.
type Play struct {
	Players, Ticks int
	Rate           float64     // how many random commands each player sends in a second of the room's time
	Seed           uint64      // of those commands
	Limits         wire.Limits // on each player's commands; zero means the defaults
}

// MeasureGame attaches a replicator to a started room, lets players join, and then
// ticks the room as fast as it goes, until it has run that many ticks or has closed.
// The joining and the clients' own work are not timed, and the bytes are those of
// all players together. A fault of the game gives an error instead of a time. The
// result's Workload is for the caller to name.
func MeasureGame(ctx context.Context, room *systems.Room, play Play) (Result, error) {
	return playGame(ctx, room, play, func(time.Time) {})
}

// playGame is MeasureGame, which after each timed tick calls ticked with that tick's start.
func playGame(ctx context.Context, room *systems.Room, play Play, ticked func(start time.Time)) (Result, error) {
	tick := func() error { return cmp.Or(room.Tick(), ctx.Err()) }
	clients := newClientGroup(room, play.Limits)
	if err := clients.join(play.Players, tick); err != nil {
		return Result{}, err
	}
	var taken samples
	senders := newSenders(clients, play)
	totals, unit := newTickTotals(clients), newBaseline().unit()
	for range play.Ticks {
		if _, closed := room.Closed(); closed {
			break
		}
		if err := senders.send(); err != nil {
			return Result{}, err
		}
		start := time.Now()
		err := tick()
		taken.ticks = append(taken.ticks, time.Since(start))
		ticked(start)
		if err = cmp.Or(err, totals.addTick()); err != nil {
			return Result{}, fmt.Errorf("tick %d: %w", room.Now().Number, err)
		}
	}
	if len(taken.ticks) == 0 {
		return Result{}, errors.New("the room has no ticks to measure")
	}
	if err := clients.check(); err != nil {
		return Result{}, fmt.Errorf("wrong result: %w", err)
	}
	taken.units, taken.costs = []float64{unit}, []float64{float64(median(taken.ticks)) / unit}
	result := taken.summarize(max(room.World().Len(), 1))
	result.Entities = room.World().Len()
	totals.report(&result)
	senders.report(&result)
	return result, nil
}
