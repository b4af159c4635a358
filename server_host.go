package tickwire

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/metrics"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/reflex"
)

const (
	// maxCatchUp is how many ticks a room runs back to back after a hiccup. Any
	// further time is given up: the room slows down instead of falling ever further behind.
	maxCatchUp = 3
	// overloadReports keeps an overloaded room from filling the log.
	overloadReports = 10 * time.Second
	// stalledAfter is how long a room may go without finishing a tick and still count as healthy.
	stalledAfter = 10 * time.Second
	// briefRoom is the least time from one room's first tick to the next room's.
	// Rooms that close sooner are logged once in briefRoomReports.
	briefRoom, briefRoomReports = time.Second, time.Minute

	shuttingDown = "the server is shutting down"
)

// A host gives one room its clock and its replicator.
type host struct {
	server *Server
	game   *Game
	name   string
	logger *slog.Logger

	room       *Room
	replicator *netsync.Replicator
	modules    *reflex.Host
	// door holds the replicator, except while one room gives way to the next. So a
	// player who returns at once from a closed room waits for the new one.
	door chan *netsync.Replicator
	// errands run between two ticks, where they may use the fields above.
	errands chan func()

	metrics  *metrics.Room
	tickedAt atomic.Pointer[time.Time]

	lost       time.Duration // since the last report
	reportedAt time.Time

	firstTickAt     time.Time
	briefReportedAt time.Time
}

func newHost(server *Server, game *Game, name string) (*host, error) {
	h := &host{server: server, game: game, name: name, logger: server.config.Logger.With("room", name), metrics: server.metrics.NewRoom()}
	if err := h.startRoom(); err != nil {
		return nil, err
	}
	h.tickedAt.Store(new(time.Now()))
	h.errands = make(chan func())
	h.door = make(chan *netsync.Replicator, 1)
	h.door <- h.replicator
	return h, nil
}

// serve carries a client's frames until its connection ends. Any goroutine may call it.
func (h *host) serve(conn transport.Conn, request netsync.Request) {
	replicator := <-h.door
	h.door <- replicator
	replicator.Open(request).Serve(conn)
}

// betweenTicks returns once the errand has run, or with an error if it never will.
func (h *host) betweenTicks(ctx context.Context, errand func()) error {
	done := make(chan struct{})
	select {
	case h.errands <- func() { defer close(done); errand() }:
		<-done
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *host) startRoom() error {
	printLine := h.server.config.Print
	if printLine == nil {
		printLine = func(line string) { h.logger.Info("print", "text", line) }
	}
	room, err := h.game.NewRoom(RoomConfig{Name: h.name, Seed: h.seed(), Logger: h.logger, Clock: time.Now, Print: printLine})
	if err != nil {
		return err
	}
	limits := h.game.Settings.Limits
	h.room = room
	h.replicator = netsync.New(room, netsync.Config{
		CommandBytes: limits.CommandBytes, CommandsPerSecond: limits.CommandsPerSecond,
		CommandBurst: limits.CommandBurst, CommandBytesPerSecond: limits.CommandBytesPerSecond,
		Logger: h.logger, Stats: &h.server.metrics.Net,
	})
	h.startModules()
	return nil
}

func (h *host) seed() uint64 {
	text := rand.Text()
	if seed := h.server.config.Seed; seed != nil {
		text = fmt.Sprint(*seed, "/", h.name)
	}
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

// run ticks the room until ctx ends. When the game closes the room, a fresh one takes its name.
func (h *host) run(ctx context.Context) error {
	for {
		h.tickUntilClosed(ctx)
		if ctx.Err() != nil {
			h.endRoom(shuttingDown)
			return nil
		}
		if err := h.replaceRoom(); err != nil {
			return fmt.Errorf("room %s: %w", h.name, err)
		}
	}
}

// replaceRoom leaves the closed replicator at the door if no new room can start.
func (h *host) replaceRoom() error {
	<-h.door
	defer func() { h.door <- h.replicator }()
	reason, _ := h.room.Closed()
	h.endRoom(cmp.Or(reason, "the room has closed"))
	switch {
	case time.Since(h.firstTickAt) >= briefRoom:
		h.logger.Info("the room has closed, and starts anew", "reason", reason)
	case time.Since(h.briefReportedAt) >= briefRoomReports:
		h.logger.Warn("the room has closed within its first second, and starts anew at most once a second", "reason", reason)
		h.briefReportedAt = time.Now()
	}
	return h.startRoom()
}

func (h *host) endRoom(reason string) {
	h.replicator.Close(reason)
	h.room.Release()
}

func (h *host) tickUntilClosed(ctx context.Context) {
	interval := time.Second / time.Duration(h.room.Config().TickRate)
	wait := max(interval, time.Until(h.firstTickAt.Add(briefRoom)))
	due, timer := time.Now().Add(wait), time.NewTimer(wait)
	h.firstTickAt = due
	defer timer.Stop()
	for ctx.Err() == nil {
		select {
		case <-timer.C:
		case errand := <-h.errands:
			errand()
			continue
		case <-ctx.Done():
			return
		}
		fault := h.room.Tick() // the room has logged it, and goes on
		h.metrics.Ticked(h.room, fault != nil)
		h.tickedAt.Store(new(time.Now()))
		if _, closed := h.room.Closed(); closed {
			return
		}
		due = due.Add(interval)
		if late := time.Since(due); late > maxCatchUp*interval {
			due = due.Add(late)
			h.noteOverload(late)
		}
		timer.Reset(time.Until(due))
	}
}

// health fails if the room has stalled. Any goroutine may call it.
func (h *host) health() error {
	if since := time.Since(*h.tickedAt.Load()); since > stalledAfter {
		return fmt.Errorf("the room has not finished a tick for %v", since.Round(time.Second))
	}
	return nil
}

func (h *host) noteOverload(late time.Duration) {
	h.server.metrics.Overloaded(late)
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
