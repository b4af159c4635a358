package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/saves"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A claim is a term's hold on one room.
type claim struct {
	cell
	node *Node
	term *term
	room string
	save object // the last that is surely committed

	held context.Context
	end  context.CancelCauseFunc
}

// Claim takes a room that no living node holds. Otherwise the error is saves.ErrElsewhere.
func (n *Node) Claim(ctx context.Context, room string) (saves.Claim, saves.Save, error) {
	t, err := n.heldTerm()
	if err != nil {
		return nil, saves.Save{}, err
	}
	c := &claim{node: n, term: t, room: room, cell: cell{bucket: n.rooms, key: roomPrefix + room, isOurs: func(value []byte) bool {
		r, err := parseRecord(value)
		return err == nil && r.Term == t.id
	}}}
	var save saves.Save
	if err = retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		save.Final, err = c.take(ctx)
		return err
	}); err != nil {
		return nil, saves.Save{}, err
	}
	c.held, c.end = context.WithCancelCause(t.held)
	if save.Body, err = n.archive.get(ctx, c.save); err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer cancel()
		return nil, saves.Save{}, errors.Join(fmt.Errorf("the save of room %s: %w", room, err), c.Release(ctx, save.Final))
	}
	return c, save, nil
}

// take writes the term into the room's record. From then on the save is not final, whatever happens.
func (c *claim) take(ctx context.Context) (wasFinal bool, err error) {
	r, holder, err := c.node.find(ctx, c.term, c.room)
	switch {
	case err != nil:
		return false, err
	case holder != nil:
		return false, settled{saves.ErrElsewhere}
	case r.Save.Name == "" && c.room != transport.DefaultRoom:
		if err := c.node.checkQuota(ctx); err != nil {
			return false, err
		}
	}
	c.save, c.revision = r.Save, r.revision
	taken := record{Term: c.term.id, Save: r.Save}.encode()
	if r.revision == 0 {
		c.revision, err = c.bucket.Create(ctx, c.key, taken)
		return false, err
	}
	return r.Final, c.write(ctx, taken)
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
	ctx, cancel := c.whileHeld(ctx)
	defer cancel()
	save, err := c.node.archive.put(ctx, c.room, body)
	if err == nil {
		err = c.commit(ctx, record{Term: c.term.id, Save: save}.encode())
	}
	if err != nil {
		return err
	}
	c.node.archive.remove(ctx, c.save)
	c.save = save
	return nil
}

// Release lets any node have the room at once.
func (c *claim) Release(ctx context.Context, final bool) error {
	if c.save.Name == "" {
		return c.letGo(ctx, nil)
	}
	return c.letGo(ctx, record{Save: c.save, Final: final}.encode())
}

// Drop takes the room out of the directory.
func (c *claim) Drop(ctx context.Context) error {
	err := c.letGo(ctx, nil)
	if err == nil && errors.Is(context.Cause(c.held), errLetGo) {
		c.node.archive.remove(ctx, c.save)
	}
	return err
}

var errLetGo = errors.New("the node has let go of the room")

// letGo has nothing left to do if the claim is lost. A write that got no answer looks the same.
func (c *claim) letGo(ctx context.Context, value []byte) error {
	defer c.end(errLetGo)
	ctx, cancel := c.whileHeld(ctx)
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

func (c *claim) whileHeld(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	keep := context.AfterFunc(c.held, func() { cancel(context.Cause(c.held)) })
	return ctx, func() { keep(); cancel(nil) }
}
