package gamefiles

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

// The most that settings may be.
const (
	MaxTickRate         = 1000
	MaxPlayers          = 1_000_000
	MaxReconnectSeconds = 365 * 24 * 60 * 60
)

// Settings is game.json, with the defaults filled in. Choices are in lower case.
type Settings struct {
	Name             string // by default, the folder's
	TickRate         int
	MaxPlayers       int
	Visibility       string // "all" or "sight"
	ReconnectSeconds float64
	KeepPlayers      bool
	Uploads          string // "listed", "any" or "off"
	Plane            string // "xy" or "xz"
	Limits           Limits
}

// Limits holds the limits that a game changes. Zero means the default, which the
// part that enforces the limit knows.
type Limits struct {
	Entities              int
	CommandBytes          int
	CommandsPerSecond     int
	CommandBurst          int
	CommandBytesPerSecond int
	WaitingCommands       int
	WaitingEvents         int
	Instructions          int
	MemoryMiB             int
	ComponentMiB          int
	WaitingMiB            int
}

// DefaultSettings returns the settings of a folder without game.json.
func DefaultSettings(label string) Settings {
	if whole, err := filepath.Abs(label); err == nil && label != "" { // "." and ".." are no names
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

// read overrides the settings that a file names.
func (s *Settings) read(fsys fs.FS, name string) error {
	root, err := jsonfile.Read(fsys, name)
	if err != nil {
		return err
	}
	l := &s.Limits
	return object(
		key{"name", into(&s.Name, (*jsonfile.Node).Text)},
		key{"tickRate", count(&s.TickRate, MaxTickRate)},
		key{"maxPlayers", count(&s.MaxPlayers, MaxPlayers)},
		key{"visibility", choice(&s.Visibility, "all", "sight")},
		key{"reconnectSeconds", between(&s.ReconnectSeconds, (*jsonfile.Node).Number, 0, MaxReconnectSeconds)},
		key{"keepPlayers", into(&s.KeepPlayers, (*jsonfile.Node).Bool)},
		key{"uploads", choice(&s.Uploads, "listed", "any", "off")},
		key{"plane", choice(&s.Plane, "xy", "xz")},
		key{"limits", object(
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
	)(root)
}

// A setter checks a value and stores it.
type setter func(*jsonfile.Node) error

type key struct {
	name string
	set  setter
}

func object(keys ...key) setter {
	return func(node *jsonfile.Node) error {
		names := make([]string, len(keys))
		for i, k := range keys {
			names[i] = k.name
		}
		members, err := node.Object(names...)
		errs := []error{err}
		for _, k := range keys {
			if member := members[k.name]; member != nil {
				errs = append(errs, k.set(member))
			}
		}
		return errors.Join(errs...)
	}
}

func into[T any](dst *T, get func(*jsonfile.Node) (T, error)) setter {
	return func(node *jsonfile.Node) error {
		value, err := get(node)
		if err == nil {
			*dst = value
		}
		return err
	}
}

func choice(dst *string, values ...string) setter {
	return into(dst, func(node *jsonfile.Node) (string, error) { return node.Choice(values...) })
}

func count(dst *int, most int) setter { return between(dst, (*jsonfile.Node).Int, 1, most) }

func between[T int | float64](dst *T, get func(*jsonfile.Node) (T, error), least, most int) setter {
	return into(dst, func(node *jsonfile.Node) (T, error) {
		n, err := get(node)
		if err == nil && (n < T(least) || n > T(most)) {
			err = node.Errorf("%v is out of range (%d to %d)", n, least, most)
		}
		return n, err
	})
}
