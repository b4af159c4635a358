package gamefiles

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

const (
	maxTickRate         = 1000
	maxPlayers          = 1_000_000
	maxReconnectSeconds = 365 * 24 * 60 * 60
	maxRewindSeconds    = 5
)

var (
	visibilities = []string{"all", "sight", "lineOfSight"}
	uploadModes  = []string{"listed", "any", "off"}
	planes       = []string{"xy", "xz"}
)

// Settings mirrors game.json, with the defaults filled in. Choices are spelt as below.
type Settings struct {
	Name             string  // by default the folder's name
	TickRate         int     // ticks a second
	MaxPlayers       int     // in one room
	Visibility       string  // "all", "sight" or "lineOfSight"
	ReconnectSeconds float64 // how long a silent player keeps its seat; 0 for not at all
	KeepPlayers      bool    // a signed-in player who leaves stays in the world
	Uploads          string  // the modules that players may bring: "listed", "any" or "off"
	Plane            string  // the ground plane, which a generic client shows from above: "xy" or "xz"
	// MaxRewindSeconds limits how far back seenBy looks. Zero means 0.5 in a game that predicts, and makes seenBy
	// an error in any other. A negative number, which is 0 in game.json, makes seenBy mean the present.
	MaxRewindSeconds float64
	Limits           Limits
	// PlayersCannotStartRooms refuses a client that names a room which neither runs nor has a save. In game.json
	// it is "playersStartRooms": false.
	PlayersCannotStartRooms bool
}

// KeepsData reports whether the game asks for anything to outlast a room's stop, as with KeepPlayers.
func (s Settings) KeepsData() bool { return s.KeepPlayers }

// Limits holds the limits that a game may change. Zero means the default.
type Limits struct {
	Entities              int // in a room
	CommandBytes          int // of one command from a player
	CommandsPerSecond     int // from one player
	CommandBurst          int
	CommandBytesPerSecond int
	WaitingCommands       int // in a room
	WaitingEvents         int
	Instructions          int // in one run of a Lua system, command or handler
	MemoryMiB             int
	ComponentMiB          int // of all components in a room
	WaitingMiB            int // of the commands, events and notifications that a game has queued
}

// Validate finds the mistakes that Go code may have made in settings. Above all, a misspelt visibility must not
// show everything to everyone. Validate is not a method, because a method would become public API through the alias
// tickwire.Settings.
func Validate(s Settings) error {
	invalid := func(field string, err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("the game's Settings.%s: %w", field, err)
	}
	return errors.Join(
		invalid("TickRate", checkRange(s.TickRate, 1, maxTickRate)),
		invalid("MaxPlayers", checkRange(s.MaxPlayers, 1, maxPlayers)),
		invalid("ReconnectSeconds", checkRange(s.ReconnectSeconds, 0, maxReconnectSeconds)),
		invalid("MaxRewindSeconds", checkRange(max(s.MaxRewindSeconds, 0), 0, maxRewindSeconds)),
		invalid("Visibility", checkChoice(s.Visibility, visibilities)),
		invalid("Uploads", checkChoice(s.Uploads, uploadModes)),
		invalid("Plane", checkChoice(s.Plane, planes)),
	)
}

func checkRange[T int | float64](value T, least, most int) error {
	if value >= T(least) && value <= T(most) {
		return nil
	}
	return fmt.Errorf("%v is out of range (%d to %d)", value, least, most)
}

func checkChoice(value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%q is not one of %q", value, choices)
}

// DefaultSettings returns the settings of a folder without game.json.
func DefaultSettings(label string) Settings {
	if whole, err := filepath.Abs(label); err == nil && label != "" { // This gives "." and ".." a name.
		label = whole
	}
	name := filepath.Base(label)
	if name == "." || name == ".." || name == string(filepath.Separator) {
		name = "game"
	}
	return Settings{
		Name: name, TickRate: 30, MaxPlayers: 1000, Visibility: "all",
		ReconnectSeconds: 30, Uploads: "listed", Plane: "xy",
	}
}

// readSettings overrides the settings that a file names.
func (f *Folder) readSettings(fsys fs.FS, name string) error {
	root, err := jsonfile.Read(fsys, name)
	if err != nil {
		return err
	}
	return object(slices.Concat(f.Settings.gameKeys(), f.Settings.kindKeys(), []key{{"rooms", f.readKindEntries}})...)(root)
}

// gameKeys are the keys of the settings that all rooms of a game share.
func (s *Settings) gameKeys() []key {
	return []key{
		{"name", into(&s.Name, (*jsonfile.Node).Text)},
		{"plane", choice(&s.Plane, planes)},
		{"playersStartRooms", into(&s.PlayersCannotStartRooms, func(node *jsonfile.Node) (bool, error) {
			may, err := node.Bool()
			return !may, err
		})},
	}
}

// kindKeys are the keys of the settings that a kind of room may override.
func (s *Settings) kindKeys() []key {
	l := &s.Limits
	return []key{
		{"tickRate", count(&s.TickRate, maxTickRate)},
		{"maxPlayers", count(&s.MaxPlayers, maxPlayers)},
		{"visibility", choice(&s.Visibility, visibilities)},
		{"reconnectSeconds", between(&s.ReconnectSeconds, (*jsonfile.Node).Number, 0, maxReconnectSeconds)},
		{"keepPlayers", into(&s.KeepPlayers, (*jsonfile.Node).Bool)},
		{"uploads", choice(&s.Uploads, uploadModes)},
		{"maxRewindSeconds", s.readMaxRewind},
		{"limits", object(
			key{"entities", count(&l.Entities, 16_000_000)},
			key{"commandBytes", count(&l.CommandBytes, 1<<20)},
			key{"commandsPerSecond", count(&l.CommandsPerSecond, 1_000_000)},
			key{"commandBurst", count(&l.CommandBurst, 1_000_000)},
			key{"commandBytesPerSecond", count(&l.CommandBytesPerSecond, 1<<30)},
			key{"waitingCommands", count(&l.WaitingCommands, 100_000_000)},
			key{"waitingEvents", count(&l.WaitingEvents, 100_000_000)},
			key{"instructions", count(&l.Instructions, min(1_000_000_000_000, math.MaxInt))},
			key{"memoryMiB", count(&l.MemoryMiB, 1<<20)},
			key{"componentMiB", count(&l.ComponentMiB, 1<<20)},
			key{"waitingMiB", count(&l.WaitingMiB, 1<<20)},
		)},
	}
}

func (s *Settings) readMaxRewind(node *jsonfile.Node) error {
	const notAtAll = -1 // In Settings, zero means the default.
	err := between(&s.MaxRewindSeconds, (*jsonfile.Node).Number, 0, maxRewindSeconds)(node)
	s.MaxRewindSeconds = cmp.Or(s.MaxRewindSeconds, notAtAll)
	return err
}
