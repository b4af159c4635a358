package rooms

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// These errors say how far Set.Execute has come with a command. After any other error, the command has not been queued.
var (
	ErrNotAccepted    = errors.New("the room does not take the command")
	ErrCommandFailed  = errors.New("the command has failed")
	ErrOutcomeUnknown = errors.New("the command is queued, and its outcome is unknown")
)

// Send is systems.Room.Send for the named room. A room that has stopped is restored first.
func (s *Set) Send(ctx context.Context, room, command string, params ecs.Fields, delay float64) error {
	return s.withRoom(ctx, room, func(r *roomRunner) error { return r.room.Send(command, params, delay) })
}

// Execute is like Send, but waits until the command has run and a save with its effects is stored. If the game
// refuses the command, the error is a systems.Refusal.
func (s *Set) Execute(ctx context.Context, room, command string, params ecs.Fields) error {
	return s.withRoom(ctx, room, func(r *roomRunner) error {
		outcome := make(chan error, 1)
		var queueErr error
		err := r.betweenTicks(ctx, func() { queueErr = r.queueCommand(command, params, outcome) })
		if errors.Is(err, errStopped) {
			return systems.ErrRoomEnded
		}
		if err = errors.Join(err, queueErr); err != nil {
			return err
		}
		select {
		case err := <-outcome:
			return err
		case <-r.done:
		case <-ctx.Done():
		}
		if len(outcome) > 0 { // The room's last save has settled it.
			return <-outcome
		}
		return ErrOutcomeUnknown
	})
}

// queueCommand queues a command of the game. Unless it returns an error, outcome gets at most one value later.
func (r *roomRunner) queueCommand(command string, params ecs.Fields, outcome chan<- error) error {
	if _, isClosed := r.room.Closed(); isClosed {
		return systems.ErrRoomEnded
	}
	err := systems.Intervene(r.room, ecs.None, command, params, func(err error) {
		if _, isRefusal := errors.AsType[systems.Refusal](err); isRefusal {
			outcome <- err
		} else if err != nil {
			outcome <- fmt.Errorf("%w: %w", ErrCommandFailed, err)
		} else {
			r.afterNextSave(func() { outcome <- nil })
		}
	})
	if err == nil || errors.Is(err, systems.ErrQueueFull) || errors.Is(err, ecs.ErrTooLarge) {
		return err // A full queue says nothing against the command.
	}
	return fmt.Errorf("%w: %w", ErrNotAccepted, err)
}

// withRoom calls use with the runner of a room that is running or saved. If use returns systems.ErrRoomEnded, it is
// called again for the room's next run.
func (s *Set) withRoom(ctx context.Context, room string, use func(*roomRunner) error) error {
	room = strings.ToLower(room)
	for transport.ValidRoom(room) && (room == mainRoom || s.isRunningOrSaved(ctx, room)) {
		if err := s.place(ctx, netsync.Request{Room: room, WasSent: true}); err != nil {
			return err
		}
		r, err := s.runnerFor(room)
		if err != nil {
			return err
		}
		r.wanted.Store(true)
		if err := r.awaitStart(ctx); err != nil {
			return err
		}
		if err := use(r); !errors.Is(err, systems.ErrRoomEnded) {
			return err
		}
		if err := r.awaitDone(ctx); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w or saved: %.64q", ErrNoRoom, room)
}

// NodeOf returns the address of the other node that runs a room, if that is what an error of Send or Execute says.
func NodeOf(err error) (address string, isElsewhere bool) {
	moved, isElsewhere := errors.AsType[movedError](err)
	return moved.address, isElsewhere
}
