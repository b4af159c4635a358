package rooms

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/server/boards"
	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/server/delivery"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// flushTimeout is how long a room that stops waits for the database. What is left stays in the room's save.
const flushTimeout = 3 * time.Second

// A dispatcher works a room's outbox, on the room's goroutine. It hands batches to the deliverer, and brings in what
// comes back: results, bans and standings. Only stopping waits for anything.
type dispatcher struct {
	room      *systems.Room
	deliverer *delivery.Deliverer
	database  *database.Handle
	boards    *boards.View
	logger    *slog.Logger

	bans     *database.Bans // those that have been applied to the room's players
	copiedAt time.Time
}

func (s *Set) newDispatcher(room *systems.Room, logger *slog.Logger) *dispatcher {
	name := room.Config().Name
	deliverer := delivery.New(delivery.Config{
		Room: name, Database: s.database, Services: s.services, Logger: logger,
		CreateRoom: func(ctx context.Context, create outbox.Create) error { return s.create(ctx, name, create) },
	})
	return &dispatcher{room: room, deliverer: deliverer, database: s.database, boards: s.boards.NewView(), logger: logger}
}

// copyBatch returns what leaves the room with a save that is copied now. Call deliver once that save is stored.
func (d *dispatcher) copyBatch() (batch outbox.Batch, deliver func()) {
	batch, tick := d.room.Outbox().Batch(), d.room.Now().Number
	d.copiedAt = time.Now()
	return batch, func() { d.deliverer.Deliver(tick, batch) }
}

// deliverUnsaved takes the place of a save, in a room that is not saved.
func (d *dispatcher) deliverUnsaved() {
	_, deliver := d.copyBatch()
	deliver()
}

// collect gives the room the results of its entries, and removes the players who may not stay.
func (d *dispatcher) collect() {
	box, results := d.room.Outbox(), d.deliverer.TakeResults()
	box.Done(results.Done...)
	for _, answer := range results.Answers {
		box.Answer(answer.Key, answer.Status, answer.Body)
	}
	for _, hold := range results.Lost {
		d.logger.Warn("a player is removed, because the database says that the room no longer holds its account", "account", hold.Account)
		box.Evict(hold.Account, hold.Token, replacedReason)
	}
	if bans := d.database.Bans(); bans != d.bans {
		d.bans = bans
		d.evictBanned()
	}
}

func (d *dispatcher) evictBanned() {
	for _, player := range d.room.Players() {
		if ban, isBanned := d.bans.Of(d.room.Account(player)); isBanned {
			d.room.Outbox().Evict(ban.Account, "", ban.Refusal())
		}
	}
}

// hasMoves reports whether a client waits to hear of its move.
func (d *dispatcher) hasMoves() bool {
	return slices.ContainsFunc(d.room.Outbox().Entries(), func(e outbox.Entry) bool {
		_, isMove := e.Action.(outbox.Move)
		return isMove
	})
}

// flush gives the last batch a moment to be delivered. Unless that batch is in a save that lasts, it is the only chance.
func (d *dispatcher) flush(isSaved bool) {
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if !d.deliverer.Flush(ctx, !isSaved) && !isSaved {
		d.logger.Error("the room is not saved, so the profiles, scores and calls that it could not deliver are lost")
	}
	d.room.Outbox().Done(d.deliverer.TakeResults().Done...) // The clients who have moved can now be told.
}

// settle lets the database forget the room's keys. Call it once no save of the room has entries.
func (d *dispatcher) settle() {
	if !d.deliverer.HasWritten() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	// After a failure the keys stay, which does no harm.
	_ = d.database.Use(ctx, func(db *accounts.DB) error { return db.Settle(ctx, d.room.Config().Name) })
}
