package backend

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/scripting/module"
)

// Uploads says which server halves players may bring.
type Uploads string

// The policies, as game.json spells them. Any other value counts as Listed.
const (
	Listed Uploads = "listed" // only one that is identical to a module's of the game
	Any    Uploads = "any"
	Off    Uploads = "off"
)

// Mail carries messages between a host and its players' clients. *netsync.Mail implements it.
type Mail interface {
	// Received returns, in order, the new clients and the messages of this tick.
	Received() []wire.Delivery
	// Send queues a message for a player's client. After an error, the host keeps the
	// message and tries again in the next tick.
	Send(player ecs.Entity, topic string, data any) error
}

// Config holds a host's settings. The zero value works.
type Config struct {
	Uploads Uploads
	Modules []*module.Module // the game's own, which clients are offered
	Game    string           // its name, for clients
	Plane   string           // "xy" (default) or "xz"

	// Limits on the commands of one player's server.lua. They are counted apart from
	// those of its client.
	Limits wire.Limits

	Pool  *Pool            // default one of the host's own
	Clock func() time.Time // measures the scripts' half of a tick; default time.Now
}

func (c Config) withDefaults() Config {
	if c.Uploads != Any && c.Uploads != Off {
		c.Uploads = Listed
	}
	c.Plane = cmp.Or(c.Plane, "xy")
	c.Limits = ratelimit.WithDefaults(c.Limits)
	if c.Pool == nil {
		c.Pool = NewPool(0)
	}
	if c.Clock == nil {
		c.Clock = time.Now
	}
	return c
}
