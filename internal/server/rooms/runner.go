package rooms

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

var errStopped = errors.New("the room has stopped")

// A roomRunner runs one room from its start to its stop, on a goroutine of its own.
type roomRunner struct {
	set    *Set
	name   string
	logger *slog.Logger
	status status
	begin  beginning

	ready         chan struct{} // closed once the room has started, or startErr is set
	startErr      error
	startedClosed bool          // the room took no players when it started
	tasks         chan func()   // what other goroutines want to have run between two ticks
	done          chan struct{} // closed once the room's name is free again

	// Any client can make a room start. So until a room is wanted, it leaves no first save and no recording.
	wanted  atomic.Bool  // the room is "main", has admitted a client, or has been used by the operator
	joining atomic.Int32 // the number of clients who wait for the room's answer

	hasProfiles  atomic.Bool // the game has profile components, as of the last tick
	pendingHolds tokenSet    // the holds that clients are claiming for this run; see holds.go

	// The rest belongs to the runner's goroutine. Others may read room and replicator once ready is closed.
	game        Game
	wasRestored bool
	creator     string // the room that has created this room, if any has
	room        *systems.Room
	replicator  *netsync.Replicator
	dispatcher  *dispatcher
	modules     *backend.Supervisor
	saver       *saver              // nil without a store
	sessions    []byte              // a buffer that copyRoom reuses
	recorder    *recording.Recorder // nil unless rooms are recorded
	metrics     *metrics.Room
	probe       *probe.Probe
	printer     printer
	slot        tickSlot
	overload    overloadLog
	restarts    restartHistory

	sentNodes   *[]string  // the addresses of the cluster's nodes that the clients have been given
	occupiedAt  time.Time  // when the room last had a player
	paused      bool       // the operator has paused the room; see roomRunner.idle
	keptAliveAt time.Time  // when the clients of the paused room last got a packet
	hasRefused  bool       // the room has refused a client while it was not wanted
	pendingStop stopReason // set by a task that makes the room stop
}

func newRoomRunner(set *Set, game Game, name string, begin beginning) *roomRunner {
	logger, seats := set.config.Logger.With("room", name), game.Kinds()[begin.kind].Settings.MaxPlayers
	r := &roomRunner{
		set: set, game: game, name: name, logger: logger, begin: begin,
		ready: make(chan struct{}), tasks: make(chan func()), done: make(chan struct{}),
		status:  status{info: Info{Name: name, Kind: begin.kind, MaxPlayers: seats, Open: true, Listed: begin.listed}, updatedAt: time.Now()},
		printer: printer{output: set.config.Print, logger: logger, metrics: set.metrics, roomLimit: newPrintLimit(1), serverLimit: set.printLimit},
		slot:    tickSlot{all: set.tickSlots},
	}
	r.wanted.Store(name == mainRoom)
	return r
}

// run starts, ticks and stops the room. It returns an error only if the server is shutting down and the room's last
// save has failed.
func (r *roomRunner) run(ctx context.Context) error {
	if r.startErr = catchPanic(func() error { return r.start(ctx) }); r.startErr != nil {
		r.abandonStart(ctx)
		return nil
	}
	r.startedClosed = !r.room.Joinable()
	r.publish()
	close(r.ready)
	why := failed
	if err := catchPanic(func() error { why = r.tickWhileLocked(ctx); return nil }); err != nil && r.restarts.failures.allow() {
		logSafely(r.logger, "the room has failed", err)
	}
	r.status.setStopped()
	defer r.release()
	return r.stop(why)
}

// publish shows the running room's state to other goroutines.
func (r *roomRunner) publish() {
	r.metrics.SetWaiting(r.room.Outbox().Len())
	r.hasProfiles.Store(r.room.HasProfiles())
	r.status.setRunning(r.room, r.paused, !wait.IsClosed(r.set.begun))
}

// awaitStart waits for the room, and returns the error that has kept it from starting, if any.
func (r *roomRunner) awaitStart(ctx context.Context) error {
	select {
	case <-r.ready:
		return r.startErr
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitDone waits until the room has stopped and its name is free, or until ctx ends.
func (r *roomRunner) awaitDone(ctx context.Context) error {
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// betweenTicks runs a task on the runner's goroutine and waits for it. An error means that the task never runs.
func (r *roomRunner) betweenTicks(ctx context.Context, task func()) error {
	finished := make(chan struct{})
	select {
	case r.tasks <- func() { defer close(finished); task() }:
		<-finished
		return nil
	case <-r.done:
		return errStopped
	case <-time.After(stalledAfter):
		return errStalled
	case <-ctx.Done():
		return ctx.Err()
	}
}

// catchPanic turns a panic into an error, so that it harms only one room.
func catchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// runIsolated runs a step that later steps do not depend on. If the step panics, runIsolated logs the panic and
// returns.
func runIsolated(logger *slog.Logger, step func()) {
	if err := catchPanic(func() error { step(); return nil }); err != nil {
		logSafely(logger, "a panic was kept to its room", err)
	}
}

func logSafely(logger *slog.Logger, message string, cause error) {
	defer func() { _ = recover() }() // If the logger itself panics, there is nowhere left to report that.
	logger.Error(message, "cause", cause.Error())
}
