package accounts

import (
	"context"
	"errors"
	"fmt"
)

// ErrNotOwner is the cause when a database belongs to another server.
var ErrNotOwner = errors.New("it belongs to another server")

// An Owner is the one server, or cluster, that may use a database. Holds name rooms, so any other server would take
// them for those of its own rooms, and end them.
type Owner struct {
	Game  string
	Saves string // where the rooms are saved, in words, such as "the folder /srv/saves"
	Key   string // a hash of the private key that is kept with the saves
}

func (o Owner) String() string {
	return fmt.Sprintf("the game %q with its rooms in %s", o.Game, o.Saves)
}

const selectOwner = `SELECT game, saves, key_hash FROM owner`

// SetOwner records a database's owner. If it has another, replaces says whether that one gives way.
func (db *DB) SetOwner(ctx context.Context, owner Owner, replaces func(former Owner) bool) error {
	owner = owner.storable()
	return db.write(ctx, func(t *transaction) error {
		if err := db.engine.lockSchema(t); err != nil {
			return err
		}
		var former Owner
		found, err := t.row(sqlOf(selectOwner), &former.Game, &former.Saves, &former.Key)
		switch {
		case err != nil || former == owner:
			return err
		case found && !replaces(former):
			return owner.refusal(former)
		}
		return t.exec(sqlOf(`DELETE FROM owner`), sqlOf(`INSERT INTO owner VALUES ($1, $2, $3)`, owner.Game, owner.Saves, owner.Key))
	})
}

// CheckOwner fails with ErrNotOwner if another server has become the owner.
func (db *DB) CheckOwner(ctx context.Context, owner Owner) error {
	owner = owner.storable()
	present := owner
	if err := db.each(ctx, sqlOf(selectOwner), []any{&present.Game, &present.Saves, &present.Key}, func() {}); err != nil || present == owner {
		return err
	}
	return db.named(owner.refusal(present))
}

func (o Owner) storable() Owner { return Owner{text(o.Game), text(o.Saves), o.Key} }

func (o Owner) refusal(other Owner) error {
	if o.String() == other.String() {
		return fmt.Errorf("%w, which also has %v, but another pin", ErrNotOwner, o)
	}
	return fmt.Errorf("%w, which has %v; this one has %v", ErrNotOwner, other, o)
}
