package netsync

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
)

// An allowance limits the rate of one player's commands and messages.
type allowance struct{ commands, bytes, messages, messageBytes *rate.Limiter }

func newAllowance(c Config) allowance {
	return allowance{
		rate.NewLimiter(rate.Limit(c.CommandsPerSecond), c.CommandBurst),
		rate.NewLimiter(rate.Limit(c.CommandBytesPerSecond), c.limits().ByteBurst()),
		rate.NewLimiter(wire.MessagesPerSecond, wire.MessageBurstSeconds*wire.MessagesPerSecond),
		rate.NewLimiter(wire.MessageBytesPerSecond, wire.MessageBurstSeconds*wire.MessageBytesPerSecond),
	}
}

// take charges a command, or returns why it is refused.
func (a allowance) take(c Config, now time.Time, size int) (reason string) {
	switch {
	case size > c.CommandBytes:
		return fmt.Sprintf("the command has %d bytes; the limit is %d", size, c.CommandBytes)
	case !a.commands.AllowN(now, 1):
		return fmt.Sprintf("too many commands: the limit is %d a second, in bursts of %d", c.CommandsPerSecond, c.CommandBurst)
	case !a.bytes.AllowN(now, size):
		return fmt.Sprintf("too many bytes of commands: the limit is %d a second", c.CommandBytesPerSecond)
	}
	return ""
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
