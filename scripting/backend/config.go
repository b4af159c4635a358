package backend

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/scripting/module"
)

// Uploads says which server.lua scripts players may upload.
type Uploads string

// These are the policies, as game.json spells them. Any other value counts as Listed.
const (
	Listed Uploads = "listed" // only a script that is identical to the server.lua of one of the game's modules
	Any    Uploads = "any"
	Off    Uploads = "off"
)

// Mail carries messages between a supervisor and its players' clients. *netsync.Mail implements
// it.
type Mail interface {
	// Received returns, in order, the new clients and the messages of this tick.
	Received() []wire.Delivery
	// Send queues a message for a player's client. After an error, the supervisor keeps the message
	// and tries again in the next tick.
	Send(player ecs.Entity, topic string, data any) error
	// SetOverride says which parts of a player's input its script sets.
	SetOverride(ecs.Entity, wire.Override)
}

// Config holds a supervisor's settings. The zero value works.
type Config struct {
	Uploads Uploads
	Modules []*module.Module // the game's own modules, which are offered to clients
	Game    string           // the game's name, for clients
	Plane   string           // "xy" (default) or "xz"

	// Limits applies to the commands of one player's server.lua, which are counted separately from the
	// commands of the player's client.
	Limits wire.Limits

	Pool  *Pool            // if nil, the supervisor has a pool of its own
	Clock func() time.Time // measures the time that scripts take in a tick; default time.Now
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
