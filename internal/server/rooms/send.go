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

// Send is systems.Room.Send for the room of a name, which it restores if that has stopped.
func (s *Set) Send(ctx context.Context, room, command string, params ecs.Fields, delay float64) error {
	for transport.ValidRoom(room) && (room == mainRoom || s.isRunningOrSaved(ctx, room)) {
		if err := s.place(ctx, netsync.Request{Room: room, WasSent: true}); err != nil {
			return err
		}
		h, err := s.hostFor(room)
		if err != nil {
			return err
		}
		h.wanted.Store(true)
		if err := h.started(ctx); err != nil {
			return err
		}
		if err := h.room.Send(command, params, delay); !errors.Is(err, systems.ErrRoomEnded) {
			return err
		}
		select { // the next room of that name takes it
		case <-h.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return fmt.Errorf("%w or saved: %.64q", ErrNoRoom, room)
}
