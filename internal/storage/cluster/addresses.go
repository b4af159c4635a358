package cluster

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// addressLife is how long a node's address is remembered. A page that came from a node keeps playing long
	// after that node has gone, and the other nodes have to accept the page's origin.
	addressLife   = 24 * time.Hour
	announceEvery = time.Hour
)

// An addressBook holds, for each address, the last time that a node had the address.
type addressBook struct {
	mutex  sync.Mutex
	seenAt map[string]time.Time
}

func (b *addressBook) note(address string, at time.Time) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.seenAt == nil {
		b.seenAt = map[string]time.Time{}
	}
	b.seenAt[address] = at
}

func (b *addressBook) list(now time.Time) []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	maps.DeleteFunc(b.seenAt, func(_ string, at time.Time) bool { return now.Sub(at) > addressLife })
	return slices.Sorted(maps.Keys(b.seenAt))
}

// Addresses lists the addresses of the nodes, and of the nodes that have left within the last day.
func (n *Node) Addresses() []string { return n.membership.book.list(time.Now()) }

// exchangeAddresses reads the addresses of earlier nodes, and records this node's address for later nodes.
func (n *Node) exchangeAddresses(ctx context.Context) error {
	err := retry(ctx, 2*requestTimeout, func(ctx context.Context) error {
		if err := n.announce(ctx); err != nil {
			return err
		}
		for entry, err := range updates(ctx, n.addresses) {
			if err != nil || entry == nil {
				return err
			}
			n.membership.book.note(string(entry.Value()), entry.Created().Add(announceEvery)) // The node may have lived until its next announcement.
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("listing the nodes' addresses: %w", err)
	}
	return nil
}

func (n *Node) announce(ctx context.Context) error {
	address := []byte(n.heartbeat().Address)
	_, err := n.addresses.Put(ctx, base64.RawURLEncoding.EncodeToString(address), address)
	return err
}

func (n *Node) keepAnnouncing() {
	for wait.Sleep(n.ctx, announceEvery) {
		_ = retry(n.ctx, requestTimeout, n.announce) // retry gives up only when the node is closed.
	}
}
