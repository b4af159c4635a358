package rooms

// This file has the part of an entrance that only a game with profiles needs.

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// claim is one try in a game with profiles. holds.go explains why it is safe.
func (e *entrance) claim(ctx context.Context) (*netsync.Link, error) {
	r, token := e.runner, rand.Text()
	r.pendingHolds.add(token)
	defer r.pendingHolds.take(token)
	admission, err := e.lookUp(ctx, func(ctx context.Context, db *accounts.DB) (accounts.Admission, error) {
		return db.Claim(ctx, e.visitor, r.name, token)
	})
	if err != nil {
		return nil, err
	}
	if admission.Holder != nil {
		return e.takeFrom(ctx, *admission.Holder)
	}
	hold := accounts.Hold{Account: admission.Account, Room: r.name, Token: token}
	e.request.Hold, e.request.Profile, e.request.Takeover = token, admission.Profile, false
	link, err := e.ask(ctx, e.checkClaim(hold, admission.Profile, r.set.config.AllowDataLoss))
	if errors.Is(err, errNeedsCopy) {
		if err = e.database.Use(ctx, func(db *accounts.DB) error { return db.KeepCopy(ctx, hold.Account, admission.Profile) }); err == nil {
			link, err = e.ask(ctx, e.checkClaim(hold, admission.Profile, false))
		}
	}
	if r.pendingHolds.take(token) { // The room has not seen the hold, and now never will.
		r.set.endUnusedHold(context.WithoutCancel(ctx), hold)
	}
	return link, err
}

// checkClaim returns the last check before a player joins under a new hold. If that passes, the hold is the room's.
func (e *entrance) checkClaim(hold accounts.Hold, profile []byte, needsCopyOfLoss bool) func() error {
	room := e.runner.room
	return func() error {
		if err := e.checkBan(); err != nil {
			return err
		}
		if needsCopyOfLoss {
			if _, losses, _ := room.World().ReadProfile(profile); len(losses) > 0 { // The join reports an error.
				return errNeedsCopy
			}
		}
		if !e.runner.pendingHolds.take(hold.Token) {
			return errReplaced
		}
		if ended, _ := room.Outbox().HoldOf(hold.Account); ended != "" { // The room has gone back to an older save.
			room.Outbox().Evict(hold.Account, ended, replacedReason)
		}
		return nil
	}
}

// takeFrom takes over the account's seat if that is in this room. Otherwise it asks the holder to release the account.
func (e *entrance) takeFrom(ctx context.Context, holder accounts.Hold) (*netsync.Link, error) {
	if r := e.runner; holder.Room == r.name {
		e.request.Hold, e.request.Profile, e.request.Takeover = holder.Token, nil, true
		link, err := e.ask(ctx, func() error {
			if token, _ := r.room.Outbox().HoldOf(holder.Account); token != holder.Token {
				return systems.ErrHoldEnded
			}
			return e.checkBan()
		})
		if !errors.Is(err, systems.ErrHoldEnded) && (err != nil || !errors.Is(link.Wait(), systems.ErrHoldEnded)) {
			return link, err
		}
	}
	e.runner.set.askToRelease(ctx, holder, replacedReason)
	return nil, errAskAgain
}
