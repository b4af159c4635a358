package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A claim is a term's hold on one room.
type claim struct {
	cell
	node *Node
	term *term
	id   string
	room string
	kept history // the last that is surely committed
	// wasFinal is what the record said before this claim wrote it.
	wasFinal bool

	held context.Context
	end  context.CancelCauseFunc
}

// Claim takes a room that no living node holds. Otherwise the error is saves.ErrElsewhere.
func (n *Node) Claim(ctx context.Context, room string) (saves.Claim, saves.Save, error) {
	t, err := n.heldTerm()
	if err != nil {
		return nil, saves.Save{}, err
	}
	c := &claim{node: n, term: t, id: rand.Text(), room: room}
	c.cell = cell{bucket: n.rooms, key: roomPrefix + room, isOurs: func(value []byte) bool {
		r, err := parseRecord(value)
		return err == nil && r.Claim == c.id
	}}
	if err = retry(ctx, requestTimeout, c.take); err != nil {
		return nil, saves.Save{}, err
	}
	c.held, c.end = context.WithCancelCause(t.held)
	body, err := c.load(ctx)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer cancel()
		return nil, saves.Save{}, errors.Join(fmt.Errorf("the save of room %s: %w", room, err), c.Release(ctx, c.wasFinal))
	}
	return c, saves.Save{Body: body, Final: c.wasFinal}, nil
}

// load returns the room's newest good save. If that is the previous one, it takes the newest's place.
func (c *claim) load(ctx context.Context) ([]byte, error) {
	body, damage, err := c.node.archive.newestGood(ctx, c.kept)
	if errors.Is(err, saves.ErrDamaged) {
		return nil, fmt.Errorf("%w; there is no good save: restore the cluster's buckets from a backup, or delete the key %s from %s to start the room anew",
			err, c.key, c.bucket.Bucket())
	}
	if damage != nil {
		c.node.config.Logger.Error("the newest save is damaged, so the room goes back to the one before", "room", c.room, "error", damage)
		c.kept, c.wasFinal = history{Save: c.kept.Previous}, false
	}
	return body, err
}

// take writes the term into the room's record. From then on the save is not final, whatever happens.
func (c *claim) take(ctx context.Context) error {
	if !c.term.isHeld() {
		return settled{errNoLease}
	}
	r, holder, err := c.node.find(ctx, c.term, c.room)
	switch {
	case err != nil:
		return err
	case holder != nil:
		return settled{saves.ErrElsewhere}
	case r.Claim == c.id: // an earlier attempt got no answer
		c.wasFinal = c.wasFinal && r.Save == c.kept.Save
		c.kept, c.revision = r.history, r.revision
		return nil
	case r.Save.Name == "" && c.room != transport.DefaultRoom:
		if err := c.node.checkQuota(ctx); err != nil {
			return err
		}
	}
	c.kept, c.revision, c.wasFinal = r.history, r.revision, r.Final
	if r.revision == 0 {
		c.revision, err = c.bucket.Create(ctx, c.key, c.running(c.kept))
		return err
	}
	return c.write(ctx, c.running(c.kept))
}

// running returns the record of the room while it has this claim.
func (c *claim) running(kept history) []byte {
	return record{Term: c.term.id, Claim: c.id, history: kept}.encode()
}

func (n *Node) checkQuota(ctx context.Context) error {
	used, err := n.archive.size(ctx)
	if err == nil && used >= n.config.QuotaBytes {
		return settled{fmt.Errorf("%w: the cluster's saves take %d MiB", saves.ErrQuota, used>>20)}
	}
	return err
}

// Held ends when the node's lease does, or when it turns out that another node has the room.
func (c *claim) Held() context.Context { return c.held }

// Write stores the save under a new name, and commits it by naming it in the room's record.
// What a failure leaves behind is swept up later, since it may have been committed after all.
func (c *claim) Write(ctx context.Context, body []byte) error {
	ctx, cancel := whileHeld(ctx, c.held)
	defer cancel()
	save, err := c.node.archive.put(ctx, c.room, body)
	if err != nil {
		return err
	}
	kept := history{Save: save, Previous: c.kept.Save}
	if err := c.commit(ctx, c.running(kept)); err != nil {
		return err
	}
	c.node.archive.remove(ctx, c.kept.Previous)
	c.kept = kept
	return nil
}

// Release lets any node have the room at once.
func (c *claim) Release(ctx context.Context, final bool) error {
	if c.kept.Save.Name == "" {
		return c.letGo(ctx, nil)
	}
	return c.letGo(ctx, record{history: c.kept, Final: final}.encode())
}

// Drop takes the room out of the directory.
func (c *claim) Drop(ctx context.Context) error {
	err := c.letGo(ctx, nil)
	if err == nil && errors.Is(context.Cause(c.held), errLetGo) {
		c.node.archive.remove(ctx, c.kept.Previous)
		c.node.archive.remove(ctx, c.kept.Save)
	}
	return err
}

var errLetGo = errors.New("the node has let go of the room")

// letGo has nothing left to do if the claim is lost. A write that got no answer looks the same.
func (c *claim) letGo(ctx context.Context, value []byte) error {
	defer c.end(errLetGo)
	ctx, cancel := whileHeld(ctx, c.held)
	defer cancel()
	if err := c.commit(ctx, value); c.held.Err() == nil {
		return err
	}
	return nil
}

func (c *claim) commit(ctx context.Context, value []byte) error {
	if !c.term.isHeld() {
		c.end(errLeaseLost)
	}
	if c.held.Err() != nil {
		return context.Cause(c.held)
	}
	err := c.swap(ctx, value)
	if errors.Is(err, errTaken) {
		c.end(err)
	}
	return err
}
