package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// No clients are sent to a node that has missed this many renewals.
const missedRenewals = 3

// A member is a node, as its last known heartbeat describes it. Its id is that of the node's term.
type member struct {
	id string
	heartbeat
	revision  uint64
	heardAt   time.Time
	writtenAt time.Time // by NATS's clock
	sent      int       // the rooms that this node has sent to the member since that heartbeat
}

// A membership is this node's list of all nodes, which it keeps by watching the leases. It may be out of date.
type membership struct {
	leases jetstream.KeyValue
	lease  time.Duration
	game   string // the hash of this node's game
	book   addressBook

	mutex   sync.Mutex
	members map[string]member
	newest  member // the latest renewal by any node, which tells the time by NATS's clock
}

func (r *membership) silence() time.Duration { return missedRenewals * r.lease / renewals }

// isAnswering reports whether a member has renewed its lease lately. It checks both the local clock and NATS's
// clock, since a renewal that has only just arrived may be the last from a dead node.
func (r *membership) isAnswering(m member) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return !m.Gone && max(time.Since(m.heardAt), r.newest.writtenAt.Sub(m.writtenAt)) < r.silence()
}

func (r *membership) note(entry jetstream.KeyValueEntry) member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	id := entry.Key()
	if entry.Revision() <= r.members[id].revision {
		return r.members[id]
	}
	m := member{id: id, heartbeat: parseHeartbeat(entry.Value()), revision: entry.Revision(), heardAt: time.Now(), writtenAt: entry.Created()}
	if r.members[id] = m; m.revision > r.newest.revision {
		r.newest = m
	}
	if m.Game == r.game {
		r.book.note(m.Address, m.heardAt)
	}
	// Only another node's renewal removes a member. If this node is cut off and hears nothing, it keeps the
	// list, because its clients then need the other nodes' addresses.
	maps.DeleteFunc(r.members, func(_ string, old member) bool { return r.newest.writtenAt.Sub(old.writtenAt) > r.lease })
	return m
}

func (r *membership) noteSent(id string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if m, known := r.members[id]; known {
		m.sent++
		r.members[id] = m
	}
}

// living returns the nodes whose leases may still hold.
func (r *membership) living() (list []member) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, m := range r.members {
		if !m.Gone {
			list = append(list, m)
		}
	}
	return list
}

// peers returns the living nodes that run this node's game. A node with a different game is about to be refused.
func (r *membership) peers() []member {
	return slices.DeleteFunc(r.living(), func(m member) bool { return m.Game != r.game })
}

func (r *membership) member(id string) member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.members[id]
}

// lookUp returns the member with a term's id. The member is Gone only if its lease can never be renewed.
func (r *membership) lookUp(ctx context.Context, id string) (member, error) {
	if m := r.member(id); m.Gone || r.isAnswering(m) {
		return m, nil
	}
	entry, err := r.leases.Get(ctx, id)
	if err == nil {
		return r.note(entry), nil
	} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
		return member{}, err
	}
	gone := heartbeat{Gone: true}
	_, err = r.leases.Create(ctx, id, gone.encode()) // Create fails if the read was stale.
	return member{id: id, heartbeat: gone}, err
}

// readAll returns once it has seen every lease that is older than this node's own.
func (r *membership) readAll(ctx context.Context, own string) error {
	return retry(ctx, 2*requestTimeout, func(ctx context.Context) error {
		err := r.watch(ctx, true)
		if err == nil && r.member(own).revision == 0 {
			return errors.New("the list of leases is out of date")
		}
		return err
	})
}

// follow keeps the membership up to date until ctx ends.
func (r *membership) follow(ctx context.Context) {
	_ = retry(ctx, time.Hour, func(ctx context.Context) error { return r.watch(ctx, false) })
}

// watch reads the leases, and unless once is set goes on to read their changes. It gives up after a silence,
// since at least this node's own renewals should arrive. Starting a new watch is quicker than waiting for the
// old watch to recover from the loss of its NATS server.
func (r *membership) watch(ctx context.Context, once bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timeout := max(r.silence(), requestTimeout)
	silent := time.AfterFunc(timeout, cancel)
	defer silent.Stop()
	for entry, err := range updates(ctx, r.leases) {
		switch {
		case err != nil:
			return err
		case entry != nil:
			r.note(entry)
		case once:
			return nil
		}
		silent.Reset(timeout)
	}
	return nil
}
