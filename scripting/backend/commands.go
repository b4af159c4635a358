package backend

import (
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/systems"
)

// commands tracks the commands that a seat's scripts send.
type commands struct {
	limiter ratelimit.Commands
	// awaited holds the callbacks that wait for commands' results, indexed by sequence number. A command runs in
	// the tick in which it is submitted, so the numbers restart in each tick.
	awaited []func(error)
}

// sendCommand applies the same limits on size and rate as if the command had crossed the network.
func (in *instance) sendCommand(name string, params map[string]any, done func(error)) error {
	s := in.seat
	if err := s.limiter.Take(s.supervisor.now(), len(wire.Command{Name: name, Params: params}.Append(nil))); err != nil {
		return err
	}
	return in.queue(params, func() {
		s.supervisor.room.Submit(s.player, systems.Request{Name: name, Params: params, Sequence: uint64(len(s.awaited)), Reflex: true})
		s.awaited = append(s.awaited, done)
	})
}

func (s *seat) answer(result systems.Result) {
	if result.Sequence < uint64(len(s.awaited)) {
		s.awaited[result.Sequence](result.Err)
	}
}
