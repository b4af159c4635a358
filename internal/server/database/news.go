package database

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

// pollEvery is how long a ban, or another node's wish for an account, may take to reach a room.
const pollEvery = 200 * time.Millisecond

// Bans is the bans as of one moment. It never changes, so a new pointer means that the bans have changed.
type Bans struct{ byAccount map[string]accounts.Ban }

// Of returns an account's ban, if one is in force. A nil Bans has none.
func (b *Bans) Of(account string) (ban accounts.Ban, isBanned bool) {
	if b == nil {
		return ban, false
	}
	ban, isBanned = b.byAccount[account]
	return ban, isBanned && ban.InForce(time.Now())
}

func (b *Bans) with(changes []accounts.Ban) *Bans {
	next, now := &Bans{map[string]accounts.Ban{}}, time.Now()
	if b != nil {
		maps.Copy(next.byAccount, b.byAccount)
	}
	for _, ban := range changes {
		next.byAccount[ban.Account] = ban
	}
	maps.DeleteFunc(next.byAccount, func(_ string, ban accounts.Ban) bool { return !ban.InForce(now) })
	return next
}

// Bans returns the bans that Watch has last seen. It never waits.
func (h *Handle) Bans() *Bans { return h.bans.Load() }

// Watch keeps Bans up to date until ctx ends. It calls wanted again and again for each hold that someone waits for,
// until that hold has ended. While the database is not in use, Watch does nothing.
func (h *Handle) Watch(ctx context.Context, wanted func(hold accounts.Hold, isDeleted bool)) {
	select {
	case <-h.inUse.Done():
	case <-ctx.Done():
	}
	var cursor int64
	for ctx.Err() == nil {
		var news accounts.News
		if h.Use(ctx, func(db *accounts.DB) (err error) { news, err = h.poll(ctx, db, cursor); return err }) == nil {
			if cursor = news.Cursor; len(news.Bans) > 0 {
				h.bans.Store(h.Bans().with(news.Bans))
			}
			for _, hold := range news.Wanted {
				wanted(hold, slices.Contains(news.Deleted, hold))
			}
		}
		wait.Sleep(ctx, pollEvery)
	}
}

// poll returns the news, unless another server has adopted the database. This server then never uses it again.
func (h *Handle) poll(ctx context.Context, db *accounts.DB, cursor int64) (accounts.News, error) {
	err := db.CheckOwner(ctx, h.ownership.Owner)
	if errors.Is(err, accounts.ErrNotOwner) {
		h.ousted.Store(&err)
	}
	if err != nil {
		return accounts.News{}, err
	}
	return db.Poll(ctx, cursor)
}
