package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

// A lease is renewed this often in its time to live, and given up one renewal before its end.
const renewals = 14

var (
	errLeaseLost = errors.New("the node's lease has run out")
	errNoLease   = fmt.Errorf("%w: the node has no lease from NATS", saves.ErrUnavailable)
)

// A notice is the value of a lease: what a node tells the others.
type notice struct {
	Address string `json:"address"`
	Game    string `json:"game"`
	saves.Load
	// Gone ends the lease for good. The node sets it when it stops, or another that has found it dead.
	Gone bool `json:"gone,omitempty"`
}

func (n notice) encode() []byte {
	value, _ := json.Marshal(n) // it holds only texts and numbers
	return value
}

// parseNotice takes what it cannot read for a node that is gone.
func parseNotice(value []byte) (n notice) {
	if json.Unmarshal(value, &n) != nil {
		return notice{Gone: true}
	}
	return n
}

// A term is the time for which a node holds one lease. Rooms name the term that runs them,
// so a node that comes back with a new lease has no hold on its old rooms.
type term struct {
	id string
	cell
	held   context.Context
	end    context.CancelCauseFunc
	expiry *time.Timer
	endsAt atomic.Pointer[time.Time]
}

// isHeld looks at the clock as well: after a freeze, the timer may not have fired yet.
func (t *term) isHeld() bool { return t.held.Err() == nil && time.Now().Before(*t.endsAt.Load()) }

func (n *Node) renewEvery() time.Duration { return n.lease / renewals }

// beginTerm starts over if NATS is so slow that the lease has run out on the way.
func (n *Node) beginTerm(ctx context.Context) (*term, error) {
	for {
		if t, err := n.tryTerm(ctx); !errors.Is(err, errLeaseLost) || ctx.Err() != nil {
			return t, err
		}
	}
}

// tryTerm takes a new lease, and then looks at the other nodes. In that order, two nodes
// with different games cannot both miss each other.
func (n *Node) tryTerm(ctx context.Context) (*term, error) {
	t := &term{cell: cell{bucket: n.leases, isOurs: func(value []byte) bool { return !parseNotice(value).Gone }}}
	var sentAt time.Time
	err := retry(ctx, requestTimeout, func(ctx context.Context) error {
		t.id, sentAt = rand.Text(), time.Now()
		t.key = t.id
		return t.write(ctx, n.notice().encode())
	})
	if err != nil {
		return nil, fmt.Errorf("taking a lease: %w", err)
	}
	t.held, t.end = context.WithCancelCause(n.life)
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
	if err := n.roster.readAll(ctx, t.id); err != nil {
		return fmt.Errorf("listing the nodes: %w", err)
	}
	for _, other := range n.roster.living() {
		if own := n.notice().Game; other.Game != own {
			return fmt.Errorf("the node at %s runs a different game (%.12s, and this is %.12s): stop the cluster's nodes first, or give this cluster another name",
				other.Address, other.Game, own)
		}
	}
	return nil
}

// extend counts from when the renewal was sent, which is before NATS starts to count.
func (n *Node) extend(t *term, sentAt time.Time) {
	endsAt := sentAt.Add(n.lease - n.renewEvery())
	t.endsAt.Store(&endsAt)
	t.expiry.Reset(time.Until(endsAt))
}

// keepLeases renews the lease, and takes a new one whenever that is lost, until Close.
func (n *Node) keepLeases(t *term) {
	for t != nil {
		cause := n.keepLease(t)
		if n.endTerm(t); n.life.Err() != nil {
			return
		}
		n.config.Logger.Error("the node has lost its lease, and stops its rooms", "cause", cause.Error())
		t = n.nextTerm()
	}
}

func (n *Node) keepLease(t *term) error {
	for sentAt := time.Now(); ; {
		select {
		case <-time.After(n.renewEvery() - time.Since(sentAt)): // a slow renewal has bought little time
		case <-n.urgent:
		case <-t.held.Done():
		}
		if !t.isHeld() {
			return errLeaseLost
		}
		sentAt = time.Now()
		if err := t.swap(t.held, n.notice().encode()); err != nil {
			return err
		}
		n.extend(t, sentAt)
	}
}

// nextTerm returns nil after Close.
func (n *Node) nextTerm() *term {
	for logged := ""; ; {
		t, err := n.beginTerm(n.life)
		if err == nil {
			n.term.Store(t)
			n.config.Logger.Info("the node has a new lease")
			return t
		}
		if n.life.Err() == nil && err.Error() != logged {
			logged = err.Error()
			n.config.Logger.Error("the node cannot rejoin its cluster", "cause", logged)
		}
		select {
		case <-time.After(n.lease):
		case <-n.life.Done():
			return nil
		}
	}
}

// endTerm spares the others the wait for the lease's end, if NATS can be reached.
func (n *Node) endTerm(t *term) {
	t.end(errLeaseLost)
	t.expiry.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	_, _ = n.leases.Put(ctx, t.id, notice{Gone: true}.encode())
}
