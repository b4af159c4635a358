package rooms

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

var errStopped = errors.New("the room has stopped")

type phase uint8

const (
	starting phase = iota
	running
	ended
)

// A host runs one room.
type host struct {
	set    *Set
	name   string
	logger *slog.Logger

	ready       chan struct{} // closed once the room has started, or startErr is set
	startErr    error
	startedShut bool
	demand
	errands chan func()   // they run between two ticks
	done    chan struct{} // closed once the name is free again

	// These belong to the host's goroutine. Others may read room and replicator after ready.
	game        *Game
	wasRestored bool
	room        *systems.Room
	replicator  *netsync.Replicator
	modules     *backend.Host
	saver       *saver              // nil without a store
	recorder    *recording.Recorder // nil unless rooms are recorded
	metrics     *metrics.Room
	nodes       *[]string // as its clients know them
	probe       *probe.Probe
	printer     printer
	clock
	lineage
	pause

	mutex     sync.Mutex
	phase     phase
	info      Info
	infoAt    time.Time // when the host was made, or has last ticked
	awaitsRun bool      // it is the first "main", and may not tick yet
	arriving  int       // clients who have been promised a seat, and have no answer yet
}

func newHost(set *Set, game *Game, name string, listed bool) *host {
	h := &host{
		set: set, game: game, name: name, logger: set.config.Logger.With("room", name),
		ready: make(chan struct{}), errands: make(chan func()), done: make(chan struct{}),
		clock: clock{turn: turn{all: set.turns}},
		info:  Info{Name: name, MaxPlayers: game.MaxPlayers, Open: true, Listed: listed}, infoAt: time.Now(),
	}
	h.printer = printer{set: set, logger: h.logger, allowance: newPrintAllowance(1)}
	h.wanted.Store(name == mainRoom)
	return h
}

func (h *host) status() (Info, phase) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.info, h.phase
}

// publish shows the room's state to other goroutines.
func (h *host) publish(now phase) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.phase = now; now == running {
		h.info.Players, h.info.Open, h.info.Tick = h.room.Seated(), h.room.Joinable(), h.room.Now().Number
		h.infoAt, h.awaitsRun = time.Now(), !isClosed(h.set.begun)
		h.info.Paused, h.info.Listed = h.paused, h.room.Listed()
	}
}

// started waits for the room, and returns what has kept it from starting.
func (h *host) started(ctx context.Context) error {
	select {
	case <-h.ready:
		return h.startErr
	case <-ctx.Done():
		return ctx.Err()
	}
}

// betweenTicks returns once the errand has run, or with an error if it never will.
func (h *host) betweenTicks(ctx context.Context, errand func()) error {
	finished := make(chan struct{})
	select {
	case h.errands <- func() { defer close(finished); errand() }:
		<-finished
		return nil
	case <-h.done:
		return errStopped
	case <-time.After(stalledAfter):
		return errStalled
	case <-ctx.Done():
		return ctx.Err()
	}
}
