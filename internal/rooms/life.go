package rooms

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire/internal/inside"
	"github.com/tickwire/tickwire/internal/inspector/probe"
	"github.com/tickwire/tickwire/internal/netsync"
	"github.com/tickwire/tickwire/internal/recording"
	"github.com/tickwire/tickwire/internal/scripting/reflex"
)

// An ending is why a room stops ticking.
type ending uint8

const (
	notYet   ending = iota
	shutDown        // the server stops
	emptied         // nobody has come, and the room is saved
	closed          // by the game
	failed          // by a panic outside the game's rules
	evicted         // the node has lost its right to run the room
)

// live runs the room from its start to its end. It returns an error if the server has
// stopped, and the room's last state is lost.
func (h *host) live(ctx context.Context) error {
	if h.startErr = guard(func() error { return h.start(ctx) }); h.startErr != nil {
		h.giveUp(ctx)
		return nil
	}
	h.startedShut = !h.room.Plumbing(inside.Key).Joinable()
	h.publish(running)
	close(h.ready)
	why := failed
	if err := guard(func() error { why = h.tickWhileHeld(ctx); return nil }); err != nil && h.failures.mayRepeat() {
		h.logger.Error("the room has failed", "cause", err.Error())
	}
	h.publish(ended)
	defer h.release()
	return h.end(why)
}

func (h *host) tickWhileHeld(ctx context.Context) ending {
	if h.saver == nil {
		return h.tickUntilEnd(ctx)
	}
	held := h.saver.claim.Held()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(held, stop)()
	if why := h.tickUntilEnd(ctx); why == closed || held.Err() == nil {
		return why
	}
	return evicted
}

// guard keeps a panic to its room.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

func (h *host) start(ctx context.Context) (err error) {
	config := h.set.config
	var from saved
	if config.Store != nil {
		if h.saver, from, err = claim(ctx, h); err != nil {
			return err
		}
	}
	h.room, err = h.game.NewRoom(Start{
		Name: h.name, Seed: h.seed(), Logger: h.logger, Clock: time.Now, Print: h.print,
		State: from.room, AllowDataLoss: config.AllowDataLoss,
	})
	if err == nil {
		err = h.attach(from)
	}
	if err != nil && from.room != nil {
		return fmt.Errorf("restoring room %s: %w", h.name, err)
	} else if err != nil {
		return err
	}
	h.metrics = config.Metrics.NewRoom()
	if from.room != nil {
		h.logger.Info("the room is restored", "tick", h.room.Now().Number, "afterCrash", !from.final)
	} else if h.name != mainRoom {
		h.logger.Info("the room has started")
	}
	return nil
}

// attach gives the room its replicator, its players' modules and its recorder.
func (h *host) attach(from saved) (err error) {
	config, net, modules := h.set.config, h.game.Net, h.game.Modules
	net.Logger, net.Stats = h.logger, &config.Metrics.Net
	h.replicator = netsync.New(h.room, net)
	modules.Tell = h.replicator.Tell
	h.modules = reflex.New(h.room, modules)
	h.replicator.SetMailbox(h.modules)
	h.probe = probe.New(h.room, h.replicator)
	if from.room != nil {
		err = h.replicator.Restore(from.sessions, from.final)
	}
	if err == nil && config.Record != "" {
		start := recording.Start{GameName: h.game.Name, GameHash: h.game.Hash, State: from.room, AllowDataLoss: config.AllowDataLoss}
		h.recorder, err = recording.Create(config.Record, start, h.room, h.logger)
	}
	return err
}

func (h *host) seed() uint64 {
	text := rand.Text()
	if seed := h.set.config.Seed; seed != nil {
		text = fmt.Sprint(*seed, "/", h.name)
	}
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

func (h *host) print(line string) {
	if printLine := h.set.config.Print; printLine != nil {
		printLine(line)
	} else {
		h.logger.Info("print", "text", line)
	}
}

// giveUp keeps the name for a moment, so that those who ask for it meanwhile get this
// answer and cause no further attempt.
func (h *host) giveUp(ctx context.Context) {
	if h.saver != nil {
		h.saver.leaveUntouched()
	}
	h.release()
	h.publish(ended)
	h.reportFailedStart()
	close(h.ready)
	select {
	case <-time.After(briefRoom):
	case <-ctx.Done():
	}
}

// end settles the save before it tells the clients, who may be back at once.
func (h *host) end(why ending) (unsaved error) {
	reason := ErrShuttingDown.Error()
	switch why {
	case emptied:
		reason = "the room has stopped"
		h.logger.Info("the room has stood empty, and stops")
	case closed:
		given, _ := h.room.Closed()
		reason = cmp.Or(given, "the room has closed")
		h.reportClosed(given)
	case failed:
		reason = "the room has failed"
	case evicted:
		reason = "the room is moving to another node"
		h.logger.Warn("the room stops here, and goes on from its last save", "cause", context.Cause(h.saver.claim.Held()).Error())
	}
	if h.saver == nil || why == closed {
		h.saver.drop()
		h.replicator.Close(reason)
		return nil
	}
	if why == shutDown {
		unsaved = guard(h.saver.saveNow)
	}
	unsaved = errors.Join(unsaved, h.saver.release((why == shutDown || why == emptied) && unsaved == nil))
	h.replicator.Suspend(reason)
	if why != shutDown {
		return nil
	}
	return unsaved
}

func (h *host) release() {
	if h.recorder != nil {
		h.recorder.Close() // it logs its own failure
	}
	if h.metrics != nil {
		h.metrics.Close()
	}
	if h.room == nil {
		return
	}
	if err := guard(func() error { h.room.Release(); return nil }); err != nil { // it runs the game's own hooks
		h.logger.Error("the room was not released in full", "cause", err.Error())
	}
}
