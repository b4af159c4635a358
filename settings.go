package tickwire

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles"
)

// Settings mirrors game.json.
type Settings struct {
	Name             string
	TickRate         int     // ticks a second
	MaxPlayers       int     // in one room
	Visibility       string  // "all" or "sight"
	ReconnectSeconds float64 // how long a silent player keeps its seat; 0 for not at all
	KeepPlayers      bool    // a signed-in player who leaves stays in the world
	Uploads          string  // the modules that players may bring: "listed", "any" or "off"
	Plane            string  // what a generic client looks down on: "xy" or "xz"
	Limits           Limits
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

func settingsFrom(s gamefiles.Settings) Settings {
	return Settings{
		Name: s.Name, TickRate: s.TickRate, MaxPlayers: s.MaxPlayers, Visibility: s.Visibility,
		ReconnectSeconds: s.ReconnectSeconds, KeepPlayers: s.KeepPlayers,
		Uploads: s.Uploads, Plane: s.Plane, Limits: Limits(s.Limits),
	}
}

// validate catches what Go code may have set. Above all, a misspelt visibility
// must not show everything to everyone.
func (s Settings) validate() error {
	return errors.Join(
		within("TickRate", float64(s.TickRate), 1, gamefiles.MaxTickRate),
		within("MaxPlayers", float64(s.MaxPlayers), 1, gamefiles.MaxPlayers),
		within("ReconnectSeconds", s.ReconnectSeconds, 0, gamefiles.MaxReconnectSeconds),
		oneOf("Visibility", s.Visibility, "all", "sight"),
		oneOf("Uploads", s.Uploads, "listed", "any", "off"),
		oneOf("Plane", s.Plane, "xy", "xz"),
	)
}

func within(field string, value float64, least, most int) error {
	if value >= float64(least) && value <= float64(most) {
		return nil
	}
	return fmt.Errorf("the game's Settings.%s: %v is out of range (%d to %d)", field, value, least, most)
}

func oneOf(field, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("the game's Settings.%s: %q is not one of %q", field, value, choices)
}
