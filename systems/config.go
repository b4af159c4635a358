package systems

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems/outbox"
)

// mainKind is the kind of a room that a player starts by name.
const mainKind = "main"

// Config holds the settings of a room or a simulation. The zero value works.
type Config struct {
	Name             string  // default "main"
	Seed             uint64  // the seed of Rand
	TickRate         int     // ticks a second; default 30
	MaxPlayers       int     // default 1000
	Sight            bool    // players see only what is near their objects' Sight
	LineOfSight      bool    // like Sight, and solid tiles block the view too
	ReconnectSeconds float64 // how long a disconnected player stays; default 30, negative for not at all
	KeepPlayers      bool    // a signed-in player who leaves stays in the world
	// MaxRewindSeconds limits how far back Filter.SeenBy looks. The default is 0.5 for a game that has predicted
	// rules, and other games must set it to use SeenBy. If it is negative, SeenBy means the present.
	MaxRewindSeconds float64

	Kind    string     // default "main"
	Options ecs.Fields // what Room.Options returns
	Created bool       // CreateRoom has started the room, which is therefore not open at first
	Kinds   []string   // the game's other kinds, which CreateRoom and Move accept
	// Nonce is new for each run of a room whose Outbox a server delivers. If it is zero, the room has no server: each
	// tick first discards the outbox, and answers its calls with status 0.
	Nonce outbox.Nonce
	// AllowProfileLoss admits a player whose profile has data for which the game has no place, and drops that data.
	AllowProfileLoss bool

	Plane space.Plane // where maps, collisions and paths lie; default space.XY

	MaxEntities        int // default 4 million
	MaxWaitingCommands int // default 100,000
	MaxWaitingEvents   int // default 100,000, for announced events and for notifications
	MaxComponentMiB    int // default 512, for all that the world's components hold
	MaxWaitingMiB      int // default 256, for the game's commands, events and notifications together

	Logger     *slog.Logger     // gets the faults of rules; default none
	Clock      func() time.Time // the source of Tick.Unix; default a fixed date plus the room's time
	OnDataLoss func(loss error) // is called for saved data that a restore was allowed to drop
}

func (c Config) withDefaults() Config {
	c.Name = cmp.Or(c.Name, "main")
	c.Kind = cmp.Or(c.Kind, mainKind)
	c.TickRate = cmp.Or(max(c.TickRate, 0), 30)
	c.MaxPlayers = cmp.Or(max(c.MaxPlayers, 0), 1000)
	c.Sight = c.Sight || c.LineOfSight
	c.ReconnectSeconds = cmp.Or(c.ReconnectSeconds, 30)
	c.MaxWaitingCommands = cmp.Or(max(c.MaxWaitingCommands, 0), 100_000)
	c.MaxWaitingEvents = cmp.Or(max(c.MaxWaitingEvents, 0), 100_000)
	c.MaxComponentMiB = cmp.Or(max(c.MaxComponentMiB, 0), 512)
	c.MaxWaitingMiB = cmp.Or(max(c.MaxWaitingMiB, 0), 256)
	if c.Logger == nil {
		c.Logger = slog.New(slog.DiscardHandler)
	}
	return c
}
