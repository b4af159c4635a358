package tickwire

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire/internal/faultlog"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// Room is one running world with its players.
type Room = systems.Room

// RoomConfig holds what differs between the rooms of one game. The zero value works.
type RoomConfig struct {
	Name   string            // default "main"
	Seed   uint64            // of math.random and Room.Rand
	Logger *slog.Logger      // gets the faults of rules; default none
	Clock  func() time.Time  // of Time.Unix; default a fixed date plus the room's time
	Print  func(line string) // gets what scripts print
}

// NewRoom returns a room that has started and is ready for its first Tick. Call
// its Release after the last.
func (g *Game) NewRoom(config RoomConfig) (*Room, error) {
	if err := g.Settings.validate(); err != nil {
		return nil, err
	}
	room := systems.NewRoom(g.roomConfig(config))
	link, err := g.declare(room, config.Print)
	if err == nil {
		err = errors.Join(g.assets.Define(room.World()), link())
	}
	if err == nil {
		err = room.Start()
	}
	if err != nil {
		room.Release()
		return nil, err
	}
	return room, nil
}

func (g *Game) roomConfig(config RoomConfig) systems.Config {
	const notAtAll = -1 // to systems, zero means the default
	s := g.Settings
	return systems.Config{
		Name: config.Name, Seed: config.Seed, Logger: config.Logger, Clock: config.Clock,
		TickRate: s.TickRate, MaxPlayers: s.MaxPlayers, Sight: s.Visibility == "sight",
		ReconnectSeconds: cmp.Or(s.ReconnectSeconds, notAtAll), KeepPlayers: s.KeepPlayers,
		MaxEntities:        s.Limits.Entities,
		MaxWaitingCommands: s.Limits.WaitingCommands,
		MaxWaitingEvents:   s.Limits.WaitingEvents,
	}
}

// declare runs the scripts' top levels and then the set-ups. Calling link resolves
// the names that the scripts have used, which may be Go's or those of assets.
func (g *Game) declare(room *Room, printLine func(string)) (link func() error, err error) {
	link = func() error { return nil }
	if g.program != nil {
		instance, err := g.program.Load(room, scripting.Config{Print: printLine, Instructions: g.Settings.Limits.Instructions, MemoryMiB: g.Settings.Limits.MemoryMiB})
		if err != nil {
			return nil, err
		}
		room.OnRelease(instance.Close)
		link = instance.Link
	}
	for i, setup := range g.setups {
		if err := runSetup(setup, room); err != nil {
			return nil, fmt.Errorf("set-up %d: %w", i+1, err)
		}
	}
	return link, nil
}

func runSetup(setup func(*Room) error, room *Room) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &faultlog.Fault{Message: fmt.Sprint("panic: ", cause), Traceback: string(debug.Stack())}
		}
	}()
	return setup(room)
}
