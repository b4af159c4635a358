package rooms

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// Send is systems.Room.Send for the named room. A room that has stopped is restored first.
func (s *Set) Send(ctx context.Context, room, command string, params ecs.Fields, delay float64) error {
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
		if err := r.room.Send(command, params, delay); !errors.Is(err, systems.ErrRoomEnded) {
			return err
		}
		if err := r.awaitDone(ctx); err != nil { // The room has ended, so the loop sends the command to its next run.
			return err
		}
	}
	return fmt.Errorf("%w or saved: %.64q", ErrNoRoom, room)
}
