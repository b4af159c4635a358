package reflex

import (
	"fmt"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// commands is a seat's account of what its scripts send.
type commands struct {
	count, bytes *rate.Limiter
	// awaited hear the results, by sequence number. A command runs in the tick in
	// which it is submitted, so the numbers start anew in each.
	awaited []func(error)
}

func newCommands(c Config) commands {
	limits := wire.Limits{CommandBytes: c.CommandBytes, CommandBytesPerSecond: c.CommandBytesPerSecond}
	return commands{
		count: rate.NewLimiter(rate.Limit(c.CommandsPerSecond), c.CommandBurst),
		bytes: rate.NewLimiter(rate.Limit(c.CommandBytesPerSecond), limits.ByteBurst()),
	}
}

// sendCommand measures a command as if it had crossed the network.
func (in *instance) sendCommand(name string, params map[string]any, done func(error)) error {
	s := in.seat
	c, now := &s.host.config, s.host.now()
	switch size := len(wire.Command{Name: name, Params: params}.Append(nil)); {
	case size > c.CommandBytes:
		return fmt.Errorf("the command has %d bytes; the limit is %d", size, c.CommandBytes)
	case !s.count.AllowN(now, 1):
		return fmt.Errorf("too many commands: the limit is %d a second, in bursts of %d", c.CommandsPerSecond, c.CommandBurst)
	case !s.bytes.AllowN(now, size):
		return fmt.Errorf("too many bytes of commands: the limit is %d a second", c.CommandBytesPerSecond)
	}
	return in.queue(params, func() {
		s.host.room.Submit(s.player, systems.Request{Name: name, Params: params, Sequence: uint64(len(s.awaited)), Reflex: true})
		s.awaited = append(s.awaited, done)
	})
}

func (s *seat) answer(result systems.Result) {
	if result.Sequence < uint64(len(s.awaited)) {
		s.awaited[result.Sequence](result.Err)
	}
}
