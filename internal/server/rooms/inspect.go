package rooms

import (
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/server/inspector/probe"
)

// keepAliveEvery is well within the silence that a client puts up with.
const keepAliveEvery = 500 * time.Millisecond

// ErrNoRoom means that no room of a name is running.
var ErrNoRoom = errors.New("no such room is running")

// pause is whether an operator holds a room. Its clock runs on meanwhile, with idle
// in place of each tick, so there is nothing to catch up on afterwards.
type pause struct {
	paused      bool
	keptAliveAt time.Time
	stepEnding  ending // what the last step has brought about
}

// Inspect runs look between two ticks of a room, which waits for it.
func (s *Set) Inspect(ctx context.Context, room string, look func(*probe.Probe) error) (err error) {
	stopped := s.visit(ctx, room, func(h *host) {
		err = guard(func() error { return look(h.probe) })
	})
	return errors.Join(stopped, err)
}

// SetPaused stops a room's ticks, or lets them go on. Its players stay connected.
func (s *Set) SetPaused(ctx context.Context, room string, paused bool) error {
	return s.visit(ctx, room, func(h *host) { h.setPaused(paused) })
}

// Step pauses a room, and runs one tick.
func (s *Set) Step(ctx context.Context, room string) error {
	return s.visit(ctx, room, func(h *host) {
		h.setPaused(true)
		h.stepEnding = h.tick()
	})
}

// visit runs an errand in a room, and starts none.
func (s *Set) visit(ctx context.Context, room string, errand func(*host)) error {
	h := s.find(room)
	if h == nil {
		return ErrNoRoom
	}
	h.wanted.Store(true)
	err := h.betweenTicks(ctx, func() { errand(h) })
	if errors.Is(err, errStopped) {
		return ErrNoRoom
	}
	return err
}

func (h *host) setPaused(paused bool) {
	if h.paused == paused {
		return
	}
	h.paused = paused
	h.replicator.SetPaused(paused)
	h.publish(running)
	if paused {
		h.logger.Info("the room is paused", "tick", h.room.Now().Number)
	} else {
		h.logger.Info("the room is resumed", "tick", h.room.Now().Number)
	}
}

// idle keeps a paused room connected, healthy, saved and in memory.
func (h *host) idle() {
	now := time.Now()
	h.set.tickedAt.Store(int64(now.Sub(h.set.born)))
	h.occupiedAt = now
	h.publish(running)
	if now.Sub(h.keptAliveAt) >= keepAliveEvery {
		h.keptAliveAt = now
		h.replicator.KeepAlive()
	}
	h.saver.saveIfDue(now)
}
