package cluster

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

var errTaken = errors.New("another node has taken over")

// An ownedKey is a key that this node was the last to write, as far as it knows. It changes only by
// compare-and-swap.
type ownedKey struct {
	bucket   jetstream.KeyValue
	key      string
	revision uint64
	// isOurs recognises a value that this node wrote, since a write that got no answer may have succeeded.
	isOurs func(value []byte) bool
}

// swap replaces the value, or with nil deletes it. It fails with errTaken if someone else
// has written since, or the key has gone.
func (c *ownedKey) swap(ctx context.Context, value []byte) error {
	return retry(ctx, requestTimeout, func(ctx context.Context) error {
		err := c.write(ctx, value)
		if !errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
			return err
		}
		switch entry, readErr := c.bucket.Get(ctx, c.key); {
		case errors.Is(readErr, jetstream.ErrKeyNotFound):
			return permanent{errTaken}
		case readErr != nil || entry.Revision() <= c.revision: // There was no answer, or a stale answer.
		case c.isOurs(entry.Value()):
			c.revision = entry.Revision()
		default:
			return permanent{errTaken}
		}
		return err
	})
}

func (c *ownedKey) write(ctx context.Context, value []byte) error {
	if value == nil {
		return c.bucket.Delete(ctx, c.key, jetstream.LastRevision(c.revision))
	}
	revision, err := c.bucket.Update(ctx, c.key, value, c.revision)
	if err == nil {
		c.revision = revision
	}
	return err
}
