package cluster

import (
	"context"
	"encoding/hex"
	"errors"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/wire/tickets"
)

var _ tickets.Ledger = (*Node)(nil)

// ChangeTicket implements tickets.Ledger. It writes even an entry that stays the same, since the read may have been stale.
func (n *Node) ChangeTicket(ctx context.Context, id tickets.ID, change func(string) string) error {
	key := hex.EncodeToString(id[:])
	return retry(ctx, requestTimeout, func(ctx context.Context) error {
		entry, revision := "", uint64(0) // The revision 0 stands for a key that is missing.
		if found, err := n.tickets.Get(ctx, key); err == nil {
			entry, revision = string(found.Value()), found.Revision()
		} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
			return err
		}
		_, err := n.tickets.Update(ctx, key, []byte(change(entry)), revision)
		return err
	})
}
