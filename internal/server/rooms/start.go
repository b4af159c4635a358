package rooms

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
)

func (h *host) start(ctx context.Context) (err error) {
	config := h.set.config
	var from saved
	if config.Store != nil {
		if h.saver, from, err = claim(ctx, h); err != nil {
			return err
		}
	}
	h.wasRestored = from.room != nil
	h.room, err = h.game.NewRoom(Start{
		Name: h.name, Listed: h.info.Listed, Seed: config.seedFor(h.name, from), Logger: h.logger, Clock: time.Now, Print: h.printer.print,
		State: from.room, AllowDataLoss: config.AllowDataLoss, OnDataLoss: h.saver.noteLoss,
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
		h.logger.Info("the room is restored", "tick", h.room.Now().Number, "afterCrash", !h.saver.wasFinal)
	} else if h.name != mainRoom {
		h.logger.Info("the room has started")
	}
	return nil
}

// attach gives the room its replicator, its players' modules and its recorder.
func (h *host) attach(from saved) (err error) {
	config, net := h.set.config, h.game.Net
	net.Logger, net.Stats = h.logger, &config.Metrics.Net
	net.Admitted = func() { h.wanted.Store(true) }
	h.replicator = netsync.New(h.room, net)
	h.modules = backend.New(h.room, h.replicator.OpenMail(), h.game.Modules)
	h.probe = probe.New(h.room, h.replicator)
	if from.room != nil {
		err = h.replicator.Restore(from.sessions, h.saver.wasFinal)
	}
	if err == nil && config.Record != "" {
		start := recording.Start{GameName: h.game.Name, GameHash: h.game.Hash, State: from.room, AllowDataLoss: config.AllowDataLoss}
		h.recorder, err = recording.Create(config.Record, start, h.room, h.logger)
	}
	return err
}

// seedFor gives a restored room its secret seed again, so that its scripts' top levels
// draw the same numbers as when its world was made.
func (c Config) seedFor(room string, from saved) uint64 {
	text := rand.Text()
	if c.Seed != nil {
		text = fmt.Sprint(*c.Seed, "/", room)
	} else if from.seed != 0 {
		return from.seed
	}
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

// giveUp keeps the name for a moment, so that those who ask for it meanwhile get this
// answer and cause no further attempt.
func (h *host) giveUp(ctx context.Context) {
	if h.saver != nil {
		h.survive(h.saver.leaveUntouched)
	}
	h.release()
	h.publish(ended)
	h.survive(h.reportFailedStart)
	close(h.ready)
	select {
	case <-time.After(briefRoom):
	case <-ctx.Done():
	}
}
