package delivery

import (
	"bytes"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/systems/outbox"
)

// The pause before another try doubles from firstPause up to longestPause.
const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// writeState belongs to the one goroutine at a time that writes a room's batches to the database.
type writeState struct {
	isRunning  bool
	profiles   map[string][]byte // by hold, the profiles that the database is known to have
	hasWritten bool
}

func (d *Deliverer) beginWrites() {
	if !d.writes.isRunning && !isEmpty(d.unwritten()) {
		d.writes.isRunning, d.writes.hasWritten = true, true
		d.workers.Go(func() { d.retry(d.writeNewest) })
	}
}

func isEmpty(b accounts.Batch) bool { return len(b.Entries)+len(b.Profiles) == 0 }

// unwritten returns the part of the newest batch that the database lacks.
func (d *Deliverer) unwritten() accounts.Batch {
	batch := accounts.Batch{Room: d.config.Room, Tick: d.tick}
	for _, entry := range d.batch.Entries {
		if accounts.IsForDatabase(entry) && d.progress[entry.Key] != finished {
			batch.Entries = append(batch.Entries, entry)
		}
	}
	for _, holding := range d.batch.Holdings {
		if !bytes.Equal(d.writes.profiles[holding.Hold], holding.Profile) {
			batch.Profiles = append(batch.Profiles, holding)
		}
	}
	return batch
}

// writeNewest writes until the database has the newest batch. It reports false after a failure.
func (d *Deliverer) writeNewest() bool {
	for {
		var batch accounts.Batch
		var holdings []outbox.Holding
		d.update(func() {
			batch, holdings = d.unwritten(), d.batch.Holdings
			d.writes.isRunning = !isEmpty(batch)
		})
		if isEmpty(batch) {
			return true
		}
		var lost []accounts.Hold
		if d.config.Database.Use(d.ctx, func(db *accounts.DB) (err error) { lost, err = db.Deliver(d.ctx, batch); return err }) != nil {
			d.update(func() { d.writes.profiles = nil }) // The transaction may have been committed all the same.
			return false
		}
		profiles := make(map[string][]byte, len(holdings))
		for _, holding := range holdings {
			profiles[holding.Hold] = holding.Profile
		}
		d.update(func() {
			d.writes.profiles, d.results.Lost = profiles, append(d.results.Lost, lost...)
			for _, entry := range batch.Entries {
				d.finish(entry.Key)
			}
			d.finishMoves()
		})
	}
}

// HasWritten reports whether anything has been sent to the database.
func (d *Deliverer) HasWritten() bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.writes.hasWritten
}

func (d *Deliverer) create(key outbox.Key, create outbox.Create) {
	hasFailed := false
	d.retry(func() bool {
		err := d.config.CreateRoom(d.ctx, create)
		if err == nil {
			d.update(func() { d.finish(key); d.finishMoves() })
		} else if !hasFailed && d.ctx.Err() == nil {
			hasFailed = true
			d.config.Logger.Warn("a room cannot be created for now", "kind", create.Kind, "cause", err.Error())
			d.update(func() { d.progress[key] = retrying; d.finishMoves() })
		}
		return err == nil
	})
}

func (d *Deliverer) call(key outbox.Key, call outbox.Call) {
	request := services.Request{Service: call.Service, Path: call.Path, Key: call.IdempotencyKey, Body: call.Body}
	answer, err := d.config.Services.Post(d.ctx, request, d.config.Logger)
	if err != nil { // The room is stopping, and its next run calls again.
		return
	}
	d.update(func() {
		d.progress[key], d.results.Answers = finished, append(d.results.Answers, Answer{key, answer.Status, answer.Body})
	})
}

// retry calls try until it reports true or the Deliverer is closed. The pauses vary, so that the rooms do not all come
// at once to a database that is back.
func (d *Deliverer) retry(try func() bool) {
	for pause := firstPause; !try(); pause = min(2*pause, longestPause) {
		if !wait.Sleep(d.ctx, pause/2+rand.N(pause/2)) {
			return
		}
	}
}
