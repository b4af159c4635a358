package backend

import (
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/systems"
)

// commands is a seat's account of what its scripts send.
type commands struct {
	allowance ratelimit.Commands
	// awaited hear the results, by sequence number. A command runs in the tick in
	// which it is submitted, so the numbers start anew in each.
	awaited []func(error)
}

// sendCommand measures a command as if it had crossed the network.
func (in *instance) sendCommand(name string, params map[string]any, done func(error)) error {
	s := in.seat
	if err := s.allowance.Take(s.host.now(), len(wire.Command{Name: name, Params: params}.Append(nil))); err != nil {
		return err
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
