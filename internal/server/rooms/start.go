package rooms

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// A beginning says how a room starts if it has no save.
type beginning struct {
	kind      string
	listed    bool
	needsSave bool     // the room does not start at all, and the error is errNoSave
	unsaved   saveBody // the first save of a created room, on a server that has no store for it
}

func (r *roomRunner) start(ctx context.Context) (err error) {
	config, from := r.set.config, r.begin.unsaved
	if r.set.store != nil {
		if from, err = r.loadSave(ctx); err != nil {
			return err
		}
	}
	if r.begin.needsSave && from.isEmpty() {
		return errNoSave
	}
	r.wasRestored, r.creator = from.room != nil, from.creator
	room := RoomConfig{
		Name: r.name, Kind: r.begin.kind, Listed: r.begin.listed, Nonce: outbox.NewNonce(), Declared: r.prepareForProfiles,
		Seed: roomSeed(config.Seed, r.name, from), Logger: r.logger, Clock: time.Now, Print: r.printer.print,
		State: from.room, AllowDataLoss: config.AllowDataLoss, OnDataLoss: r.saver.noteLoss,
	}
	if from.create != nil {
		room.Kind, room.Options, room.Created = from.create.Kind, from.create.Options, true
	}
	if from.isUnfinished {
		r.wanted.Store(true)
	}
	r.room, err = r.game.NewRoom(room)
	if err = withAdvice(err); err == nil {
		err = r.attach(from)
	}
	if err != nil && from.room != nil {
		return fmt.Errorf("restoring room %s: %w", r.name, err)
	} else if err != nil {
		return err
	}
	r.metrics = r.set.metrics.NewRoom()
	if from.room != nil {
		r.logger.Info("the room is restored", "tick", r.room.Now().Number, "afterCrash", !r.saver.wasFinal)
	} else if r.name != mainRoom {
		r.logger.Info("the room has started")
	}
	return nil
}

// prepareForProfiles makes sure that a game with profiles has a database. It is called before the room starts, since
// only then do a game's components show. A game that gains profiles by a reload does without a store.
func (r *roomRunner) prepareForProfiles(room *systems.Room) error {
	switch {
	case !room.HasProfiles():
		return nil
	case r.set.store == nil && !wait.IsClosed(r.set.begun):
		return ErrNeedsStore
	}
	return r.set.requireDatabase()
}

// withAdvice tells the operator what to do if the error says that a save does not fit the game.
func withAdvice(err error) error {
	if errors.Is(err, systems.ErrWouldLose) {
		return fmt.Errorf("%w\nthe save is untouched: undo the change, or serve with --allow-data-loss", err)
	}
	return err
}

// attach gives the room its replicator, its players' modules and its recorder.
func (r *roomRunner) attach(from saveBody) (err error) {
	config, settings := r.set.config, r.game.Kinds()[r.room.Config().Kind].Settings
	limits, uploads := CommandLimits(settings), backend.Uploads(settings.Uploads)
	if config.Watch {
		uploads = backend.Any // The author's server.lua changes with every save.
	}
	r.replicator = netsync.New(r.room, netsync.Config{
		Limits: limits, LogMistakes: config.Watch, Logger: r.logger, Stats: &r.set.metrics.Net, Admitted: func() { r.wanted.Store(true) },
		Tickets: r.set.tickets, KindComponents: r.set.kindComponents.get,
	})
	r.modules = backend.New(r.room, r.replicator.OpenMail(), backend.Config{
		Pool: r.set.modulePool, Uploads: uploads, Modules: r.game.Modules(), Game: settings.Name, Plane: settings.Plane, Limits: limits,
	})
	r.probe, r.dispatcher = probe.New(r.room, r.replicator), r.set.newDispatcher(r.room, r.logger)
	if from.room != nil {
		err = r.replicator.Restore(from.sessions, r.saver.wasFinal)
	}
	if err == nil && config.Record != "" {
		start := recording.Start{GameName: settings.Name, GameHash: r.game.Hash(), State: from.room, AllowDataLoss: config.AllowDataLoss}
		r.recorder, err = recording.Create(config.Record, start, r.room, r.logger)
	}
	return err
}

// roomSeed derives a room's seed from the server's seed, or else draws a secret seed. A restored room
// gets its secret seed again, so that its scripts' top levels draw the same numbers as at its first start.
func roomSeed(serverSeed *uint64, room string, from saveBody) uint64 {
	text := rand.Text()
	if serverSeed != nil {
		text = fmt.Sprint(*serverSeed, "/", room)
	} else if from.seed != 0 {
		return from.seed
	}
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

// abandonStart cleans up after a failed start. It keeps the room's name taken for a moment, so that
// clients who ask for the room meanwhile get the same error and cause no further attempt.
func (r *roomRunner) abandonStart(ctx context.Context) {
	if r.saver != nil {
		runIsolated(r.logger, r.saver.releaseUnchanged)
	}
	r.release()
	r.status.setStopped()
	runIsolated(r.logger, r.logFailedStart)
	close(r.ready)
	if !errors.Is(r.startErr, errNoSave) {
		wait.Sleep(ctx, restartDelay)
	}
}
