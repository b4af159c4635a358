package benchmarks

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// maxJoinTicks is how many ticks a join may take before it counts as failed.
const maxJoinTicks = 10_000

// A clientGroup is a room's replicator and the in-process clients that it sends to.
type clientGroup struct {
	room       *systems.Room
	replicator *netsync.Replicator
	peers      []*stepclient.Peer
}

func newClientGroup(room *systems.Room, limits wire.Limits) *clientGroup {
	return &clientGroup{room: room, replicator: netsync.New(room, netsync.Config{Limits: limits})}
}

// join lets players in, and calls tick until each holds its whole view.
func (a *clientGroup) join(players int, tick func() error) error {
	for range players {
		request := netsync.Request{Name: fmt.Sprint("player", len(a.peers)+1), Options: map[string]any{}}
		a.peers = append(a.peers, stepclient.Join(a.replicator, request))
	}
	for ticks := 0; slices.ContainsFunc(a.peers, isLoading); ticks++ {
		if ticks == maxJoinTicks {
			return fmt.Errorf("a player has not got its whole view after %d ticks", ticks)
		}
		if err := tick(); err != nil {
			return fmt.Errorf("tick %d: %w", a.room.Now().Number, err)
		}
		if err := a.sync(); err != nil {
			return err
		}
	}
	for i, p := range a.peers {
		if p.Closed != nil {
			return fmt.Errorf("player %d was turned away: %s", i+1, p.Closed.Reason)
		}
	}
	return nil
}

func isLoading(p *stepclient.Peer) bool { return !p.Current && p.Closed == nil }

// sync lets every client decode, apply and acknowledge what it has been sent.
func (a *clientGroup) sync() error {
	for i, p := range a.peers {
		if err := p.Sync(); err != nil {
			return fmt.Errorf("player %d: %w", i+1, err)
		}
	}
	return nil
}

// check compares the replica of each client that is still in the room with the server's world.
func (a *clientGroup) check() error {
	for i, p := range a.peers {
		if p.Closed != nil {
			continue
		}
		if err := stepclient.Compare(a.room, p.Player(), p.Replica); err != nil {
			return fmt.Errorf("player %d: %w", i+1, err)
		}
	}
	return nil
}

// bytes returns how many bytes all the clients have received.
func (a *clientGroup) bytes() (sum int) {
	for _, p := range a.peers {
		sum += p.Bytes
	}
	return sum
}
