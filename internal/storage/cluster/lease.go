package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/storage/saves"
)

// renewals is how many times a lease is renewed within its time to live. A node that cannot renew gives the
// lease up one renewal before the lease expires.
const renewals = 14

var (
	errLeaseLost = errors.New("the node's lease has run out")
	errNoLease   = fmt.Errorf("%w: the node has no lease from NATS", saves.ErrUnavailable)
)

// A heartbeat is the value of a lease's key: what a node tells the other nodes with each renewal.
type heartbeat struct {
	Address string `json:"address"`
	Game    string `json:"game"`
	saves.Load
	// Gone ends the lease for good. The node sets Gone when it stops, or another node sets it after finding
	// the lease expired.
	Gone bool `json:"gone,omitempty"`
}

func (n heartbeat) encode() []byte {
	value, _ := json.Marshal(n) // Strings and numbers always encode.
	return value
}

// parseHeartbeat treats a value that it cannot read as a node that is gone.
func parseHeartbeat(value []byte) (n heartbeat) {
	if json.Unmarshal(value, &n) != nil {
		return heartbeat{Gone: true}
	}
	return n
}

// A term is the time for which a node holds one lease. A room's record names the term that runs the room, so a
// node that comes back with a new lease does not own its old rooms.
type term struct {
	id string
	ownedKey
	held   context.Context
	end    context.CancelCauseFunc
	expiry *time.Timer
	endsAt atomic.Pointer[time.Time]
}

// isHeld reports whether the lease still holds. It checks the clock as well as the context, since the expiry timer
// may not have fired yet if the process was frozen.
func (t *term) isHeld() bool { return t.held.Err() == nil && time.Now().Before(*t.endsAt.Load()) }

func (n *Node) renewEvery() time.Duration { return n.lease / renewals }

// beginTerm takes a new lease. It tries again if NATS is so slow that the lease expires on the way.
func (n *Node) beginTerm(ctx context.Context) (*term, error) {
	for {
		if t, err := n.tryTerm(ctx); !errors.Is(err, errLeaseLost) || ctx.Err() != nil {
			return t, err
		}
	}
}

// tryTerm takes a new lease, and only then checks which game the other nodes run. So if two nodes with different
// games start together, at least one of them sees the other.
func (n *Node) tryTerm(ctx context.Context) (*term, error) {
	t := &term{ownedKey: ownedKey{bucket: n.leases, isOurs: func(value []byte) bool { return !parseHeartbeat(value).Gone }}}
	var sentAt time.Time
	err := retry(ctx, requestTimeout, func(ctx context.Context) error {
		t.id, sentAt = rand.Text(), time.Now()
		t.key = t.id
		return t.write(ctx, n.heartbeat().encode())
	})
	if err != nil {
		return nil, fmt.Errorf("taking a lease: %w", err)
	}
	t.held, t.end = context.WithCancelCause(n.ctx)
	t.expiry = time.AfterFunc(n.lease, func() { t.end(errLeaseLost) })
	n.extend(t, sentAt)
	if err := n.checkGame(ctx, t); err != nil {
		n.endTerm(t)
		return nil, err
	}
	return t, nil
}

func (n *Node) checkGame(ctx context.Context, t *term) error {
	ctx, cancel := whileHeld(ctx, t.held)
	defer cancel()
	if err := n.membership.readAll(ctx, t.id); err != nil {
		return fmt.Errorf("listing the nodes: %w", err)
	}
	for _, other := range n.membership.living() {
		if own := n.heartbeat().Game; other.Game != own {
			return fmt.Errorf("the node at %s runs a different game (%.12s, and this is %.12s): stop the cluster's nodes first, or give this cluster another name",
				other.Address, other.Game, own)
		}
	}
	return nil
}

// extend moves the term's end. It counts from when the renewal was sent, which is before NATS starts to count.
func (n *Node) extend(t *term, sentAt time.Time) {
	endsAt := sentAt.Add(n.lease - n.renewEvery())
	t.endsAt.Store(&endsAt)
	t.expiry.Reset(time.Until(endsAt))
}

// keepLeases renews the lease until Close, and takes a new lease whenever the present lease is lost.
func (n *Node) keepLeases(t *term) {
	for t != nil {
		cause := n.keepLease(t)
		if n.endTerm(t); n.ctx.Err() != nil {
			return
		}
		n.config.Logger.Error("the node has lost its lease, and stops its rooms", "cause", cause.Error())
		t = n.nextTerm()
	}
}

func (n *Node) keepLease(t *term) error {
	for sentAt := time.Now(); ; {
		select {
		case <-time.After(n.renewEvery() - time.Since(sentAt)): // After a slow renewal, the next is due sooner.
		case <-n.renewNow:
		case <-t.held.Done():
		}
		if !t.isHeld() {
			return errLeaseLost
		}
		sentAt = time.Now()
		if err := t.swap(t.held, n.heartbeat().encode()); err != nil {
			return err
		}
		n.extend(t, sentAt)
	}
}

// nextTerm keeps trying to take a new lease. It returns nil after Close.
func (n *Node) nextTerm() *term {
	for logged := ""; ; {
		t, err := n.beginTerm(n.ctx)
		if err == nil {
			n.term.Store(t)
			n.config.Logger.Info("the node has a new lease")
			return t
		}
		if n.ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			n.config.Logger.Error("the node cannot rejoin its cluster", "cause", logged)
		}
		if !wait.Sleep(n.ctx, n.lease) {
			return nil
		}
	}
}

// endTerm marks the lease as gone, if NATS can be reached, so that the other nodes need not wait for it to
// expire.
func (n *Node) endTerm(t *term) {
	t.end(errLeaseLost)
	t.expiry.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	_, _ = n.leases.Put(ctx, t.id, heartbeat{Gone: true}.encode())
}
