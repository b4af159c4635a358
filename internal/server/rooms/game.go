package rooms

import (
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Game is what rooms are made from. Package tickwire implements it.
type Game interface {
	Settings() gamefiles.Settings
	Kinds() gamefiles.Kinds
	Hash() string
	Modules() []*module.Module
	NewRoom(RoomConfig) (*systems.Room, error)
	// PrepareReload gets the game's code ready to replace the code of a room, which may tick meanwhile.
	PrepareReload(*systems.Room) (Reload, error)
}

// Reload is new code for one room. Exactly one of its methods is called, once.
type Reload interface {
	// Apply swaps the code in. It is called between two ticks.
	Apply() error
	Discard()
}

// RoomConfig holds what differs between the rooms of one game. The zero value works.
type RoomConfig struct {
	Name   string            // default "main"
	Listed bool              // the room starts out listed, as by Room.SetListed(true); "main" always does
	Seed   uint64            // of math.random and Room.Rand
	Logger *slog.Logger      // gets the faults of rules; default none
	Clock  func() time.Time  // of Time.Unix; default a fixed date plus the room's time
	Print  func(line string) // gets what scripts print

	Kind    string         // default "main"
	Options map[string]any // what Room.Options has besides the kind's defaults
	Created bool           // another room has created this room, so it starts out as by Room.SetOpen(false)
	// Nonce is the secret of this run of the room. The zero value means that no server delivers what leaves the
	// room, which then drops its scores, moves and calls.
	Nonce outbox.Nonce
	// Declared, unless nil, is called once the room has its components and rules, and before it starts.
	Declared func(*systems.Room) error

	// State, if set, is a result of Room.AppendState, and the room carries on from there, with the
	// state's own Kind, Options and Created. If the game
	// has changed so that some of the state would be lost, that is an error that wraps
	// systems.ErrWouldLose. With AllowDataLoss the loss is logged instead.
	State         []byte
	AllowDataLoss bool
	OnDataLoss    func(loss error) // is called for each loss that AllowDataLoss lets happen
}

// CommandLimits returns the limits on what one client may send to a game.
func CommandLimits(settings gamefiles.Settings) wire.Limits {
	l := settings.Limits
	return wire.Limits{
		CommandBytes: l.CommandBytes, CommandsPerSecond: l.CommandsPerSecond,
		CommandBurst: l.CommandBurst, CommandBytesPerSecond: l.CommandBytesPerSecond,
	}
}

// LargestCommand returns the limit on the size of a command in the kind of room that allows the most.
func LargestCommand(game Game) (limits wire.Limits) {
	for _, kind := range game.Kinds() {
		limits.CommandBytes = max(limits.CommandBytes, ratelimit.WithDefaults(CommandLimits(kind.Settings)).CommandBytes)
	}
	return limits
}

// packModules has each module pack and hash its files ahead of time, so that no tick waits for that.
func packModules(game Game) {
	for _, m := range game.Modules() {
		m.Hash()
	}
}
