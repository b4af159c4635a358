package netsync

import (
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/systems"
)

// ErrClosed is why a replicator refuses clients after Close or Suspend.
var ErrClosed = errors.New("the room has ended")

// Replicator connects one room to its clients. Open may be called from
// any goroutine; everything else belongs to the one that ticks the room.
type Replicator struct {
	room   *systems.Room
	config Config
	epoch  uint64 // lasts until the room loses some of its past
	run    uint64 // lasts as long as the replicator

	mutex    sync.Mutex
	arrivals []*Link     // those that the tick has not yet seen
	farewell *wire.Close // set once the replicator has closed
	paused   bool

	sessions []*session // in order of joining, which is the order of their commands
	byPlayer map[ecs.Entity]*session
	byToken  map[tokenHash]*session
	stranded []ecs.Entity // restored players, whom the first tick disconnects
	history  history
	clock    allowanceClock
	mailbox  *Mail

	encoder       *encoder.Encoder
	schemaVersion uint64
	rulesVersion  uint64
	catalog       []byte
	nodes         []byte         // the frame that lists a cluster's nodes, if there is one
	meter         *encoder.Meter // nil while nobody reads it
	sender
	waker waker
}

// New attaches a replicator to a room.
func New(room *systems.Room, config Config) *Replicator {
	r := &Replicator{
		room: room, config: config.withDefaults(), epoch: uint64(rand.Uint32()), run: rand.Uint64(),
		byPlayer: map[ecs.Entity]*session{},
		byToken:  map[tokenHash]*session{},
		sender:   sender{encoded: map[*systems.Notification][]byte{}},
	}
	room.Attach(observer{r})
	return r
}

// observer keeps the two ends of a tick out of the replicator's own methods.
type observer struct{ *Replicator }

func (o observer) Intake() {
	o.clock.advance(o.ticks(1))
	for _, player := range o.stranded {
		o.room.Disconnect(player)
	}
	o.stranded = nil
	for _, s := range o.sessions {
		o.takeInput(s)
	}
	for _, link := range o.takeArrivals() {
		o.admit(link)
	}
}

func (o observer) Observe() {
	o.followSchemas()
	o.encoder.SetMeter(o.meter)
	o.encoder.BeginTick(o.room.Now().Number)
	o.collectResults()
	o.endDeparted()
	o.prepareViewers()
	for _, s := range o.sessions {
		o.send(s)
	}
	o.encoder.EndTick()
	clear(o.encoded)
	if o.mailbox != nil {
		o.mailbox.inbox = nil
	}
	o.waker.wake(o.sessions)
}

// Close tells every client that the room has ended, and refuses those who come later.
func (r *Replicator) Close(reason string) {
	r.end(wire.Close{Code: wire.CloseShutdown, Reason: reason})
}

// Suspend is Close for a room that will be restored: its clients keep dialing.
func (r *Replicator) Suspend(reason string) {
	r.end(wire.Close{Code: wire.CloseSuspended, Reason: reason})
}

func (r *Replicator) end(farewell wire.Close) {
	r.mutex.Lock()
	r.farewell = &farewell
	r.mutex.Unlock()
	for _, link := range r.takeArrivals() {
		link.refuse(farewell, ErrClosed)
	}
	for _, s := range r.sessions {
		r.detach(s, &farewell)
	}
}

func (r *Replicator) takeArrivals() []*Link {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	arrivals := r.arrivals
	r.arrivals = nil
	return arrivals
}

// ticks returns the room time that n ticks take.
func (r *Replicator) ticks(n uint64) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(r.room.Config().TickRate)
}
