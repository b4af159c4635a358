package tickwire

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// Room is one running world with its players.
type Room = systems.Room

// RoomConfig holds what differs between the rooms of one game, such as the name, the seed and a
// state to restore. The zero value works. [rooms.RoomConfig] describes each field:
//
//	go doc github.com/tickwire/tickwire/internal/server/rooms.RoomConfig
type RoomConfig = rooms.RoomConfig

// NewRoom returns a room that has started and is ready for its first Tick. Call the room's Release after its last
// Tick.
func (g *Game) NewRoom(config RoomConfig) (*Room, error) {
	if config.State != nil {
		origin, err := systems.OriginOf(config.State)
		if err != nil {
			return nil, err
		}
		config.Kind, config.Options, config.Created = origin.Kind, origin.Options, origin.Created
	}
	config.Kind = cmp.Or(config.Kind, gamefiles.MainKind)
	if err := cmp.Or(g.validate(), g.checkHasKind(config.Kind)); err != nil {
		return nil, err
	}
	room := systems.NewRoom(g.roomConfig(config))
	if config.Listed {
		room.SetListed(true)
	}
	run, err := g.declare(room, config.Print)
	if err == nil {
		err = errors.Join(run.assets.Set(room.World(), g.assets), run.link())
	}
	if err == nil && config.Declared != nil {
		err = config.Declared(room)
	}
	if err == nil && config.State != nil {
		err = systems.Restore(room, config.State, config.AllowDataLoss)
	} else if err == nil {
		err = room.Start()
	}
	if err != nil {
		room.Release()
		return nil, err
	}
	return room, nil
}

func (g *Game) roomConfig(config RoomConfig) systems.Config {
	const notAtAll = -1 // To package systems, zero means the default.
	kind := g.kindOrDefault(config.Kind)
	s := kind.settings(g.Settings)
	return systems.Config{
		Name: config.Name, Seed: config.Seed, Logger: config.Logger, Clock: config.Clock, OnDataLoss: config.OnDataLoss,
		Kind: config.Kind, Options: kind.options(config.Options), Kinds: g.kindNames(), Created: config.Created, Nonce: config.Nonce,
		AllowProfileLoss: config.AllowDataLoss,
		TickRate:         s.TickRate, MaxPlayers: s.MaxPlayers, Plane: space.PlaneNamed(s.Plane),
		Sight: s.Visibility == "sight", LineOfSight: s.Visibility == "lineOfSight",
		ReconnectSeconds: cmp.Or(s.ReconnectSeconds, notAtAll), KeepPlayers: s.KeepPlayers,
		MaxRewindSeconds:   s.MaxRewindSeconds,
		MaxEntities:        s.Limits.Entities,
		MaxWaitingCommands: s.Limits.WaitingCommands,
		MaxWaitingEvents:   s.Limits.WaitingEvents,
		MaxComponentMiB:    s.Limits.ComponentMiB,
		MaxWaitingMiB:      s.Limits.WaitingMiB,
	}
}

// roomCode holds the scripts and assets that one room has from its game's files.
type roomCode struct {
	game    atomic.Pointer[Game]
	config  scripting.Config
	scripts *scripting.Instance // nil for a game without scripts
	assets  assetfile.AssetLayer
}

// ScriptsOf is for Tickwire's own packages.
// It returns the scripts that one of the game's rooms runs now, or nil if it has none.
func (g *Game) ScriptsOf(room *Room) *scripting.Instance {
	if code, isKnown := g.rooms.Load(room); isKnown {
		return code.(*roomCode).scripts
	}
	return nil
}

// link resolves the names that the scripts use, which may come from Go code or from assets.
func (r *roomCode) link() error {
	if r.scripts == nil {
		return nil
	}
	return r.scripts.Link()
}

// declare gives the room the game's maps, and runs the scripts' top levels and then the set-ups.
func (g *Game) declare(room *Room, printLine func(string)) (*roomCode, error) {
	if err := room.Maps().SetFiles(&g.maps.Library); err != nil {
		return nil, err
	}
	kind := g.kindOrDefault(room.Config().Kind)
	limits := kind.settings(g.Settings).Limits
	run := &roomCode{config: scripting.Config{Print: printLine, Instructions: limits.Instructions, MemoryMiB: limits.MemoryMiB}}
	run.game.Store(g)
	if program := g.programOf(room.Config().Kind); program != nil {
		var err error
		if run.scripts, err = program.Load(room, run.config); err != nil {
			return nil, err
		}
		room.OnRelease(func() { run.scripts.Close() }) // After reloads, this closes the latest scripts.
	}
	g.rooms.Store(room, run)
	room.OnRelease(func() { g.rooms.Delete(room) })
	if err := runSetups(room, g.setups); err != nil {
		return nil, err
	}
	if err := kind.setUp(room); err != nil {
		return nil, fmt.Errorf("the kind %q: %w", room.Config().Kind, err)
	}
	return run, nil
}

// programOf returns the scripts that a kind of room runs, or nil.
func (g *Game) programOf(kind string) *scripting.Program { return cmp.Or(g.programs[kind], g.shared) }

func runSetups(room *Room, setups []func(*Room) error) error {
	for i, setup := range setups {
		if err := systems.CatchPanic(func() error { return setup(room) }); err != nil {
			return fmt.Errorf("set-up %d: %w", i+1, err)
		}
	}
	return nil
}
