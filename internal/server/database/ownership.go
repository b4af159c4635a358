package database

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/storage/accounts"
)

// Ownership says who a server is to its database, and whose place it may take.
type Ownership struct {
	accounts.Owner
	// Replaces reports whether the server takes the database over from a former owner.
	Replaces func(former accounts.Owner) bool
}

// take makes the server the owner of a database, or tells the operator what to do.
func (o Ownership) take(ctx context.Context, db *accounts.DB) error {
	err := db.SetOwner(ctx, o.Owner, o.Replaces)
	if errors.Is(err, accounts.ErrNotOwner) {
		return fmt.Errorf("%w\ngive each server or cluster a database of its own; "+
			"if this server takes the place of that one, stop that one, and serve once with --adopt-db", err)
	}
	return err
}
