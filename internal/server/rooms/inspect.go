package rooms

import (
	"context"
	"errors"

	"github.com/tickwire/tickwire/internal/server/inspector/probe"
)

// ErrNoRoom means that no room with the given name is running.
var ErrNoRoom = errors.New("no such room is running")

// Inspect runs look between two ticks of a room. The room does not tick until look returns.
func (s *Set) Inspect(ctx context.Context, room string, look func(*probe.Probe) error) (err error) {
	taskErr := s.runTask(ctx, room, func(r *roomRunner) {
		err = catchPanic(func() error { return look(r.probe) })
	})
	return errors.Join(taskErr, err)
}

// SetPaused stops a room's ticks, or lets them go on. Its players stay connected.
func (s *Set) SetPaused(ctx context.Context, room string, paused bool) error {
	return s.runTask(ctx, room, func(r *roomRunner) { r.setPaused(paused) })
}

// Step pauses a room, and runs one tick.
func (s *Set) Step(ctx context.Context, room string) error {
	return s.runTask(ctx, room, func(r *roomRunner) {
		if _, hasClosed := r.room.Closed(); !hasClosed { // A closed room only waits for its deliveries.
			r.setPaused(true)
			r.pendingStop = r.tick()
		}
	})
}

// runTask runs a task between two ticks of a running room. It does not start the room.
func (s *Set) runTask(ctx context.Context, room string, task func(*roomRunner)) error {
	r := s.find(room)
	if r == nil {
		return ErrNoRoom
	}
	r.wanted.Store(true)
	err := r.betweenTicks(ctx, func() { task(r) })
	if errors.Is(err, errStopped) {
		return ErrNoRoom
	}
	return err
}

func (r *roomRunner) setPaused(paused bool) {
	if r.paused == paused {
		return
	}
	r.paused = paused
	r.replicator.Lobby.SetPaused(paused)
	r.publish()
	if paused {
		r.logger.Info("the room is paused", "tick", r.room.Now().Number)
	} else {
		r.logger.Info("the room is resumed", "tick", r.room.Now().Number)
	}
}
