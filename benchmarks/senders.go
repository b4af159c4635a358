package benchmarks

import (
	"fmt"
	"math/rand/v2"

	"github.com/tickwire/tickwire/internal/bots/randcmd"
)

// senders makes a group's clients send random commands, as bots do.
type senders struct {
	clients    *clientGroup
	generators []*randcmd.Generator // one for each client
	perTick    float64
	sent       int
}

func newSenders(clients *clientGroup, play Play) *senders {
	s := &senders{clients: clients, perTick: play.Rate / float64(clients.room.Config().TickRate)}
	for i := range clients.peers {
		s.generators = append(s.generators, randcmd.New(rand.New(rand.NewPCG(play.Seed, uint64(i)))))
	}
	return s
}

// send sends the commands that are due before the next tick.
func (s *senders) send() error {
	for i, p := range s.clients.peers {
		if p.Closed != nil {
			continue
		}
		for name, params := range s.generators[i].Due(s.perTick, p.Replica, p.Player()) {
			if _, err := p.Send(name, params); err != nil {
				return fmt.Errorf("player %d: %w", i+1, err)
			}
			s.sent++
		}
	}
	return nil
}

func (s *senders) report(result *Result) {
	result.Commands = s.sent
	for _, p := range s.clients.peers {
		result.Refused += len(p.Refusals)
	}
}
