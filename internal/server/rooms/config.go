package rooms

import (
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

// Config holds the settings of a Set.
type Config struct {
	MaxRooms     int           // running at once
	MaxPerSecond int           // started, in bursts of MaxRooms
	EmptyFor     time.Duration // how long a room stands empty before it stops

	Store         saves.Store // nil if rooms are not saved
	InMemory      bool        // the store ends with the server
	RenamedFrom   string      // a former name of the game, whose saves get today's
	SaveEvery     time.Duration
	AllowDataLoss bool   // restore even what no longer fits the game
	Record        string // the folder for recordings, if any

	Seed    *uint64 // nil for secret seeds
	Logger  *slog.Logger
	Print   func(line string) // nil to log what scripts print
	Metrics *metrics.Server
}

// Game is what rooms are made from.
type Game struct {
	Name, Hash string
	MaxPlayers int
	Net        netsync.Config
	Modules    backend.Config

	NewRoom func(Start) (*systems.Room, error)
	// PrepareReload readies the game to enter a room, which may tick meanwhile.
	PrepareReload func(*systems.Room) (Reload, error)
}

// Start holds what differs between the rooms of one game.
type Start struct {
	Name          string
	Listed        bool
	Seed          uint64
	Logger        *slog.Logger
	Clock         func() time.Time
	Print         func(line string)
	State         []byte
	AllowDataLoss bool
	OnDataLoss    func(loss error)
}

// Reload is new code for one room. One of its functions is called, once.
type Reload struct {
	Apply   func() error // between two ticks
	Discard func()
}
