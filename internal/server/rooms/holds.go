package rooms

// In a game with profiles, one room at a time holds an account. The database names that room, and a random token that
// stands for the hold. While the hold lasts, the true profile is in the room's save. A hold ends in one of two ways:
//
//   - The room puts a Release into its outbox, and so delivers it only with a save in which the player is gone.
//   - If no save can ever have the hold, it is ended directly, and the stored profile stays as it is.
//
// A token is good for one run of one room. That run knows it as pending before the database does, so a room that is
// asked for a hold can always make sure that no player joins under it afterwards.

import (
	"context"
	"errors"
	"sync"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/systems/outbox"
)

// These tell a player why its hold has ended.
const (
	replacedReason = "you have signed in somewhere else"
	deletedReason  = "your account has been deleted"
)

// errReplaced refuses a join that a later join with the same account has overtaken.
var errReplaced = errors.New(replacedReason)

// A tokenSet is a set of holds' tokens. It is safe for concurrent use.
type tokenSet struct{ tokens sync.Map }

// add reports whether the token is new.
func (s *tokenSet) add(token string) bool {
	_, wasThere := s.tokens.LoadOrStore(token, true)
	return !wasThere
}

// take removes a token. Of all who try, only one gets true.
func (s *tokenSet) take(token string) bool {
	_, wasThere := s.tokens.LoadAndDelete(token)
	return wasThere
}

// askToRelease makes one attempt to have a hold ended, and restores the holder if that runs nowhere. It does not wait
// for the release. The caller sees from the database whether it has to ask again.
func (s *Set) askToRelease(ctx context.Context, hold accounts.Hold, reason string) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	r, err := s.restore(ctx, hold.Room)
	switch {
	case err == nil:
		_ = r.betweenTicks(ctx, func() { // If the room has stopped, the next attempt restores it.
			r.pendingHolds.take(hold.Token)
			r.room.Outbox().Evict(hold.Account, hold.Token, reason)
		})
	case errors.Is(err, errNoSave), errors.Is(err, saves.ErrQuota): // The quota refuses only rooms without a save.
		// The room's lock was free after the claim, so the run that made the claim is over, and it has left no save.
		s.endUnusedHold(ctx, hold)
	case isElsewhere(err):
		_ = s.database.Use(ctx, func(db *accounts.DB) error { return db.Want(ctx, hold) })
	}
}

// endUnusedHold ends a hold that no save has or will have. After a failure, the account's next join sees to that.
func (s *Set) endUnusedHold(ctx context.Context, hold accounts.Hold) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	release := outbox.Entry{Action: outbox.Release{Account: hold.Account, Hold: hold.Token}}
	_ = s.database.Use(ctx, func(db *accounts.DB) error {
		_, err := db.Deliver(ctx, accounts.Batch{Room: hold.Room, Entries: []outbox.Entry{release}})
		return err
	})
}

// watchDatabase releases the accounts that other nodes or the operator want, until ctx ends.
func (s *Set) watchDatabase(ctx context.Context) {
	var asking sync.WaitGroup
	var underWay tokenSet
	defer asking.Wait()
	s.database.Watch(ctx, func(hold accounts.Hold, isDeleted bool) {
		reason := replacedReason
		if isDeleted {
			reason = deletedReason
		}
		if (s.find(hold.Room) != nil || s.looksAfter(hold.Room)) && underWay.add(hold.Token) {
			asking.Go(func() {
				defer underWay.take(hold.Token)
				s.askToRelease(ctx, hold, reason)
			})
		}
	})
}
