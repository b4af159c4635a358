package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

var errSilent = errors.New("the room's node does not answer")

// Place returns the address of the node that a client should ask for a room, or "" for this node. If the
// room's node is silent, Place waits until that node renews its lease or loses it.
//
// A room that runs nowhere goes to the least loaded node, unless another node has made that choice and sent
// the client here. Place writes nothing: the first node to lock the room gets it.
func (n *Node) Place(ctx context.Context, room string, wasSent bool) (address string, err error) {
	t, err := n.heldTerm()
	if err != nil {
		return "", err
	}
	err = retry(ctx, requestTimeout, func(ctx context.Context) error {
		switch r, holder, err := n.find(ctx, t, room); {
		case err != nil:
			return err
		case holder == nil && r.Term != t.id && !wasSent:
			address = n.leastLoaded(t)
		case holder == nil:
		case !n.membership.isAnswering(*holder) || holder.Leaving || holder.Address == n.heartbeat().Address:
			return errSilent // A holder with this node's address is this node before a crash.
		default:
			address = holder.Address
		}
		return nil
	})
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", saves.ErrUnavailable, err)
	}
	return address, err
}

// PlaceAny is like Place, for a client that accepts any room of a kind and has found no free seat on this node.
func (n *Node) PlaceAny(kind string) (address string) {
	t := n.term.Load()
	// All nodes pick the same node, so that players meet.
	if seated := slices.DeleteFunc(n.others(t), func(m member) bool { return !m.HasSeatFor(kind) }); len(seated) > 0 {
		return seated[0].Address
	}
	return n.leastLoaded(t)
}

// leastLoaded returns the address of the least loaded node, or "" for this node. The load includes the rooms
// sent to a node since its last heartbeat, so that a burst of new rooms is spread.
func (n *Node) leastLoaded(t *term) (address string) {
	best := member{heartbeat: n.heartbeat()}
	weight := func(m member) int { return m.Players + m.Rooms + 2*m.sent }
	for _, m := range n.others(t) {
		if !m.Full && (best.Full || weight(m) < weight(best)) {
			best = m
		}
	}
	if best.id == "" {
		return ""
	}
	n.membership.noteSent(best.id)
	return best.Address
}

// others returns the other nodes that take clients, sorted by address.
func (n *Node) others(t *term) []member {
	own := n.heartbeat().Address
	list := slices.DeleteFunc(n.membership.peers(), func(m member) bool {
		return m.id == t.id || m.Address == own || m.Leaving || !n.membership.isAnswering(m)
	})
	slices.SortFunc(list, func(a, b member) int { return cmp.Compare(a.Address, b.Address) })
	return list
}

// Address returns the address at which clients reach this node.
func (n *Node) Address() string { return n.heartbeat().Address }

// Nodes lists the nodes whose leases may still hold, sorted by address.
func (n *Node) Nodes() (list []saves.Node) {
	members := n.membership.peers()
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.revision, a.revision))
	})
	for _, m := range slices.CompactFunc(members, func(a, b member) bool { return a.Address == b.Address }) {
		list = append(list, saves.Node{Address: m.Address, Load: m.Load})
	}
	return list
}
