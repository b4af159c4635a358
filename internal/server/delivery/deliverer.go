package delivery

import (
	"context"
	"log/slog"
	"sync"

	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Config says where a room's entries go.
type Config struct {
	Room     string
	Database *database.Handle
	Services *services.Caller
	// CreateRoom makes sure that a room exists. A repeat must be harmless.
	CreateRoom func(context.Context, outbox.Create) error
	Logger     *slog.Logger
}

// Results is what a room has to hear about its entries.
type Results struct {
	Done    []outbox.Key
	Answers []Answer
	Lost    []accounts.Hold // the holds of seated players that the database no longer has
}

// Answer is a service's answer to a Call.
type Answer struct {
	Key    outbox.Key
	Status int
	Body   []byte
}

type progress uint8

const (
	waiting  progress = iota
	underWay          // a Call or a Create that a goroutine works on
	retrying          // a Create that has failed at least once
	finished
)

// A Deliverer delivers the entries of one run of a room. The database, each call and each new room have their own
// goroutine, so that none holds up the others. It is safe for concurrent use, and only Flush and Close wait.
type Deliverer struct {
	config  Config
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	changed chan struct{} // gets an item when a worker has got further

	mutex    sync.Mutex
	batch    outbox.Batch // of the newest stored save, which has every entry that is not finished
	tick     uint64       // of that save
	progress map[outbox.Key]progress
	results  Results
	writes   writeState
}

// New returns a Deliverer that has nothing to do yet.
func New(config Config) *Deliverer {
	d := &Deliverer{config: config, changed: make(chan struct{}, 1)}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	return d
}

// Deliver begins to deliver the batch of a save that has been stored. Batches come in the order of their saves.
func (d *Deliverer) Deliver(tick uint64, batch outbox.Batch) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.ctx.Err() != nil {
		return
	}
	before := d.progress
	d.batch, d.tick, d.progress = batch, tick, make(map[outbox.Key]progress, len(batch.Entries))
	for _, entry := range batch.Entries {
		if d.progress[entry.Key] = before[entry.Key]; before[entry.Key] != waiting {
			continue
		}
		switch action := entry.Action.(type) {
		case outbox.Call:
			d.progress[entry.Key] = underWay
			d.workers.Go(func() { d.call(entry.Key, action) })
		case outbox.Create:
			d.progress[entry.Key] = underWay
			d.workers.Go(func() { d.create(entry.Key, action) })
		}
	}
	d.beginWrites()
	d.finishMoves()
}

// TakeResults returns the results that have come since the last call.
func (d *Deliverer) TakeResults() (results Results) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	results, d.results = d.results, Results{}
	return results
}

// Flush waits until the last batch is delivered, with or without its calls. It reports false if ctx ends first.
func (d *Deliverer) Flush(ctx context.Context, withCalls bool) bool {
	for d.isBusy(withCalls) {
		select {
		case <-d.changed:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (d *Deliverer) isBusy(withCalls bool) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, entry := range d.batch.Entries {
		if _, isCall := entry.Action.(outbox.Call); (withCalls || !isCall) && d.progress[entry.Key] != finished {
			return true
		}
	}
	return d.writes.isRunning
}

// Close gives up on what is under way, which stays in the room's save.
func (d *Deliverer) Close() {
	d.mutex.Lock()
	d.cancel()
	d.mutex.Unlock()
	d.workers.Wait()
}

// update lets a worker note its progress.
func (d *Deliverer) update(change func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change()
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (d *Deliverer) finish(key outbox.Key) {
	d.progress[key], d.results.Done = finished, append(d.results.Done, key)
}

// finishMoves lets each player go whose account is released and whose new room exists. If that room cannot be created
// for now, the player goes all the same, and is turned away and sent back.
func (d *Deliverer) finishMoves() {
	heldAccounts, missingRooms := map[string]bool{}, map[string]bool{}
	for _, entry := range d.batch.Entries {
		if d.progress[entry.Key] == finished {
			continue
		}
		switch action := entry.Action.(type) {
		case outbox.Release:
			heldAccounts[action.Account] = true
		case outbox.Create:
			missingRooms[action.Room] = d.progress[entry.Key] != retrying
		case outbox.Move:
			if !heldAccounts[action.Account] && !missingRooms[action.To] {
				d.finish(entry.Key)
			}
		}
	}
}
