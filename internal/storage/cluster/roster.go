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

// A node that has missed this many renewals is sent no clients.
const missedRenewals = 3

// A member is a node's term, as last heard of.
type member struct {
	id string
	notice
	revision  uint64
	heardAt   time.Time
	writtenAt time.Time // by NATS's clock
	sent      int       // rooms that this node has sent its way since
}

// A roster follows the leases. Like any reader it may be behind.
type roster struct {
	leases jetstream.KeyValue
	lease  time.Duration
	game   string // this node's
	book   addressBook

	mutex   sync.Mutex
	members map[string]member
	newest  member // the last renewal of any, which tells the time by NATS's clock
}

func (r *roster) silence() time.Duration { return missedRenewals * r.lease / renewals }

// isAnswering goes by both clocks, since a renewal that is heard now may be a dead node's last.
func (r *roster) isAnswering(m member) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return !m.Gone && max(time.Since(m.heardAt), r.newest.writtenAt.Sub(m.writtenAt)) < r.silence()
}

func (r *roster) note(entry jetstream.KeyValueEntry) member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	id := entry.Key()
	if entry.Revision() <= r.members[id].revision {
		return r.members[id]
	}
	m := member{id: id, notice: parseNotice(entry.Value()), revision: entry.Revision(), heardAt: time.Now(), writtenAt: entry.Created()}
	if r.members[id] = m; m.revision > r.newest.revision {
		r.newest = m
	}
	if m.Game == r.game {
		r.book.note(m.Address, m.heardAt)
	}
	// Only news pushes a member out: a node that hears nothing has clients who need the others most.
	maps.DeleteFunc(r.members, func(_ string, old member) bool { return r.newest.writtenAt.Sub(old.writtenAt) > r.lease })
	return m
}

func (r *roster) noteSent(id string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if m, known := r.members[id]; known {
		m.sent++
		r.members[id] = m
	}
}

// living returns the nodes whose leases may still hold.
func (r *roster) living() (list []member) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, m := range r.members {
		if !m.Gone {
			list = append(list, m)
		}
	}
	return list
}

// peers is living without the nodes that are about to find that their game is another.
func (r *roster) peers() []member {
	return slices.DeleteFunc(r.living(), func(m member) bool { return m.Game != r.game })
}

func (r *roster) member(id string) member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.members[id]
}

// lookUp returns a member that is Gone only if its lease can never be renewed.
func (r *roster) lookUp(ctx context.Context, id string) (member, error) {
	if m := r.member(id); m.Gone || r.isAnswering(m) {
		return m, nil
	}
	entry, err := r.leases.Get(ctx, id)
	if err == nil {
		return r.note(entry), nil
	} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
		return member{}, err
	}
	gone := notice{Gone: true}
	_, err = r.leases.Create(ctx, id, gone.encode()) // it fails if the read was stale
	return member{id: id, notice: gone}, err
}

// readAll returns once it has seen every lease that is older than this node's own.
func (r *roster) readAll(ctx context.Context, own string) error {
	return retry(ctx, 2*requestTimeout, func(ctx context.Context) error {
		err := r.watch(ctx, true)
		if err == nil && r.member(own).revision == 0 {
			return errors.New("the list of leases is out of date")
		}
		return err
	})
}

// follow keeps the roster up to date until ctx ends.
func (r *roster) follow(ctx context.Context) {
	_ = retry(ctx, time.Hour, func(ctx context.Context) error { return r.watch(ctx, false) })
}

// watch gives up on silence, since this node's own renewals should be heard at least. A
// new watch is quicker than waiting for one to recover from the loss of its NATS server.
func (r *roster) watch(ctx context.Context, once bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	patience := max(r.silence(), requestTimeout)
	silent := time.AfterFunc(patience, cancel)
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
		silent.Reset(patience)
	}
	return nil
}
