package netsync

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
)

// allowances limit the rate of one player's commands and messages.
type allowances struct {
	commands               ratelimit.Commands
	messages, messageBytes *rate.Limiter
}

func newAllowances(l wire.Limits) allowances {
	return allowances{
		ratelimit.New(l),
		rate.NewLimiter(wire.MessagesPerSecond, wire.MessageBurstSeconds*wire.MessagesPerSecond),
		rate.NewLimiter(wire.MessageBytesPerSecond, wire.MessageBurstSeconds*wire.MessageBytesPerSecond),
	}
}

// An allowanceClock runs as fast as the room or the wall, whichever is faster, so
// that neither an overloaded room nor one that is ticked by hand cheats a player.
type allowanceClock struct{ now, wall time.Time }

func (c *allowanceClock) advance(tick time.Duration) {
	wall := time.Now()
	if c.wall.IsZero() {
		c.now, c.wall = wall, wall
	}
	c.now, c.wall = c.now.Add(max(tick, wall.Sub(c.wall))), wall
}
