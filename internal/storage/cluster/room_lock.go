package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A roomLock is a node's sole right to run one room, within one term. It implements saves.Lock.
type roomLock struct {
	ownedKey
	node *Node
	term *term
	id   string
	room string
	kept history // the saves that are known to be committed
	// wasFinal is what the record said before this lock wrote it.
	wasFinal bool

	held context.Context
	end  context.CancelCauseFunc
}

// Lock takes a room that no living node holds. Otherwise the error is saves.ErrElsewhere.
func (n *Node) Lock(ctx context.Context, room string) (saves.Lock, saves.Save, error) {
	t, err := n.heldTerm()
	if err != nil {
		return nil, saves.Save{}, err
	}
	c := &roomLock{node: n, term: t, id: rand.Text(), room: room}
	c.ownedKey = ownedKey{bucket: n.rooms, key: roomPrefix + room, isOurs: func(value []byte) bool {
		r, err := parseRecord(value)
		return err == nil && r.LockID == c.id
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

// load returns the room's newest good save. If the newest save is damaged, the previous save takes its place.
func (c *roomLock) load(ctx context.Context) ([]byte, error) {
	body, damage, err := c.node.saveBucket.newestGood(ctx, c.kept)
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

// take writes this node's term into the room's record. From then on the save is not final, whatever happens.
func (c *roomLock) take(ctx context.Context) error {
	if !c.term.isHeld() {
		return permanent{errNoLease}
	}
	r, holder, err := c.node.find(ctx, c.term, c.room)
	switch {
	case err != nil:
		return err
	case holder != nil:
		return permanent{saves.ErrElsewhere}
	case r.LockID == c.id: // An earlier attempt succeeded, but got no answer.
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

// running returns the record that the room has while this lock is held.
func (c *roomLock) running(kept history) []byte {
	return record{Term: c.term.id, LockID: c.id, history: kept}.encode()
}

func (n *Node) checkQuota(ctx context.Context) error {
	used, err := n.saveBucket.size(ctx)
	if err == nil && used >= n.config.QuotaBytes {
		return permanent{fmt.Errorf("%w: the cluster's saves take %d MiB", saves.ErrQuota, used>>20)}
	}
	return err
}

// Held returns a context that ends when the node's lease does, or when it turns out that another node has the room.
func (c *roomLock) Held() context.Context { return c.held }

// Write stores the save under a new name, and commits it by naming it in the room's record. After a failure
// the object stays until garbage collection, since it may have been committed after all.
func (c *roomLock) Write(ctx context.Context, body []byte) error {
	ctx, cancel := whileHeld(ctx, c.held)
	defer cancel()
	save, err := c.node.saveBucket.put(ctx, c.room, body)
	if err != nil {
		return err
	}
	kept := history{Save: save, Previous: c.kept.Save}
	if err := c.commit(ctx, c.running(kept)); err != nil {
		return err
	}
	c.node.saveBucket.remove(ctx, c.kept.Previous)
	c.kept = kept
	return nil
}

// KeepCopy stores a backup of body in a separate object store, which garbage collection leaves alone. The first
// copy creates that store.
func (c *roomLock) KeepCopy(ctx context.Context, body []byte) (where string, err error) {
	name := c.node.config.Name + "-copies"
	copies, err := openSaveBucket(ctx, &bucketOpener{js: c.node.saveBucket.js, replicas: wantedReplicas}, name)
	if err != nil {
		return "", err
	}
	kept, err := copies.put(ctx, c.room, body)
	return fmt.Sprintf("object %s in %s", kept.Name, name), err
}

// Release gives up the lock, so that any node can take the room at once.
func (c *roomLock) Release(ctx context.Context, final bool) error {
	if c.kept.Save.Name == "" {
		return c.unlock(ctx, nil)
	}
	return c.unlock(ctx, record{history: c.kept, Final: final}.encode())
}

// Delete removes the room's record and its saves.
func (c *roomLock) Delete(ctx context.Context) error {
	err := c.unlock(ctx, nil)
	if err == nil && errors.Is(context.Cause(c.held), errUnlocked) {
		c.node.saveBucket.remove(ctx, c.kept.Previous)
		c.node.saveBucket.remove(ctx, c.kept.Save)
	}
	return err
}

var errUnlocked = errors.New("the node has released the room")

// unlock writes the room's last record, or with nil deletes the record. If the lock is already lost, there is
// nothing to do. An earlier attempt that succeeded without an answer also looks like a lost lock.
func (c *roomLock) unlock(ctx context.Context, value []byte) error {
	defer c.end(errUnlocked)
	ctx, cancel := whileHeld(ctx, c.held)
	defer cancel()
	if err := c.commit(ctx, value); c.held.Err() == nil {
		return err
	}
	return nil
}

func (c *roomLock) commit(ctx context.Context, value []byte) error {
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
