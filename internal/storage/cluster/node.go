package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

const identityKey = "identity"

// Node is one server's part in a cluster. It is a saves.Shared.
type Node struct {
	config Options
	conn   *nats.Conn
	buckets
	membership *membership
	term       atomic.Pointer[term] // the latest term; nil before Join

	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup
	renewNow chan struct{} // asks for the lease to be renewed at once

	mutex sync.Mutex
	own   heartbeat
}

// Open connects to NATS, and creates the buckets that are missing. Only Identity, Addresses and Close may be
// called before Join.
func Open(ctx context.Context, config Options) (*Node, error) {
	conn, err := config.connect()
	if err != nil {
		return nil, err
	}
	n := &Node{config: config, conn: conn, renewNow: make(chan struct{}, 1)}
	// Messages get lost while NATS elects a leader. Those that stay unanswered must not hold up later saves,
	// or be kept for ever.
	js, err := jetstream.New(conn, jetstream.WithPublishAsyncMaxPending(math.MaxInt32), jetstream.WithPublishAsyncTimeout(time.Minute))
	if err == nil {
		n.buckets, err = openBuckets(ctx, js, config)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	n.membership = &membership{leases: n.leases, lease: n.lease, members: map[string]member{}}
	n.ctx, n.stop = context.WithCancel(context.Background())
	return n, nil
}

// Identity returns the key that all nodes share.
func (n *Node) Identity(ctx context.Context, create func() ([]byte, error)) (key []byte, err error) {
	if key, err = create(); err != nil {
		return nil, err
	}
	err = retry(ctx, requestTimeout, func(ctx context.Context) error {
		entry, err := n.rooms.Get(ctx, identityKey)
		if err == nil {
			key = entry.Value()
		} else if errors.Is(err, jetstream.ErrKeyNotFound) {
			_, err = n.rooms.Create(ctx, identityKey, key)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the cluster's identity: %w", err)
	}
	return key, nil
}

// Join makes the node known under the address at which clients reach it. game is the hash of the node's game.
// Join fails if the other nodes have another hash.
func (n *Node) Join(ctx context.Context, address, game string) error {
	n.own, n.membership.game = heartbeat{Address: address, Game: game}, game
	t, err := n.beginTerm(ctx)
	if err != nil {
		return err
	}
	n.term.Store(t)
	n.running.Go(func() { n.keepLeases(t) })
	n.running.Go(func() { n.membership.follow(n.ctx) })
	n.running.Go(n.keepCollectingGarbage)
	n.running.Go(n.keepAnnouncing)
	return n.exchangeAddresses(ctx)
}

// Report sets the load that the other nodes learn with the next renewal of the lease.
func (n *Node) Report(load saves.Load) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if load.Leaving && !n.own.Leaving {
		select {
		case n.renewNow <- struct{}{}:
		default:
		}
	}
	n.own.Load = load
}

func (n *Node) heartbeat() heartbeat {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.own
}

// Health fails while the node has no lease.
func (n *Node) Health() error {
	_, err := n.heldTerm()
	return err
}

func (n *Node) heldTerm() (*term, error) {
	if t := n.term.Load(); t.isHeld() {
		return t, nil
	}
	return nil, errNoLease
}

// Close gives up the lease.
func (n *Node) Close() error {
	n.stop()
	n.running.Wait()
	n.conn.Close()
	return nil
}
