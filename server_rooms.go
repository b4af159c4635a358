package tickwire

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

// RoomInfo describes a running room, as its last tick left it.
type RoomInfo struct {
	Name       string
	Players    int // who have a seat, connected or not
	MaxPlayers int
	Open       bool // a new player could join
	Listed     bool // strangers may find it
	Tick       uint64
	Paused     bool // by the inspector
}

// Rooms returns the running rooms by name, whether or not they are listed.
func (s *Server) Rooms() (list []RoomInfo) {
	for _, info := range s.rooms.List() {
		list = append(list, RoomInfo(info))
	}
	return list
}

// ErrNoRoom is the cause when Server.Send finds no room of a name.
var ErrNoRoom = rooms.ErrNoRoom

// Send is Room.Send for one of the server's rooms, and is safe on any goroutine. It restores
// a room that has stopped, for which ctx bounds the wait, and makes no new one. In a cluster,
// the error names the node if another one runs the room.
func (s *Server) Send(ctx context.Context, room, command string, params ecs.Fields, delay float64) error {
	return s.rooms.Send(ctx, room, command, params, delay)
}

func (s *Server) startRooms() (err error) {
	c := s.config
	s.rooms, err = rooms.New(s.hosted(s.game), rooms.Config{
		MaxRooms: c.MaxRooms, MaxPerSecond: c.MaxNewRoomsPerSecond, EmptyFor: c.EmptyRoomTimeout,
		Store: s.store, SaveEvery: s.saveEvery, AllowDataLoss: c.AllowDataLoss, Record: c.Record,
		InMemory: s.inMemory, RenamedFrom: c.RenamedFrom,
		Seed: c.Seed, Logger: c.Logger, Print: c.Print, Metrics: s.metrics,
	})
	return err
}

func commandLimits(game *Game) wire.Limits {
	l := game.Settings.Limits
	return wire.Limits{
		CommandBytes: l.CommandBytes, CommandsPerSecond: l.CommandsPerSecond,
		CommandBurst: l.CommandBurst, CommandBytesPerSecond: l.CommandBytesPerSecond,
	}
}

// hosted describes a game as this server runs it.
func (s *Server) hosted(game *Game) *rooms.Game {
	for _, m := range game.modules {
		m.Hash() // packs it, which would otherwise hold up a tick
	}
	settings, limits := game.Settings, commandLimits(game)
	uploads := backend.Uploads(settings.Uploads)
	if s.config.Watch {
		uploads = backend.Any // the author's server.lua changes with every save
	}
	return &rooms.Game{
		Name: settings.Name, Hash: game.Hash(), MaxPlayers: settings.MaxPlayers,
		Net: netsync.Config{Limits: limits},
		Modules: backend.Config{
			Pool: s.modules, Uploads: uploads, Modules: game.modules, Game: settings.Name, Plane: settings.Plane, Limits: limits,
		},
		NewRoom: func(start rooms.Start) (*Room, error) {
			room, err := game.NewRoom(RoomConfig(start))
			if errors.Is(err, systems.ErrWouldLose) {
				err = fmt.Errorf("%w\nthe save is untouched: undo the change, or serve with --allow-data-loss", err)
			}
			return room, err
		},
		PrepareReload: func(room *Room) (rooms.Reload, error) {
			r, err := game.prepareReload(room)
			return rooms.Reload{Apply: r.apply, Discard: r.discard}, err
		},
	}
}
