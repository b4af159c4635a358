package accounts

import (
	"context"
	"database/sql"
	"time"

	"github.com/tickwire/tickwire/systems/outbox"
)

// A Ban keeps an account out of every room.
type Ban struct {
	Account string    `json:"-"`
	Reason  string    `json:"reason"`
	Until   time.Time `json:"until,omitzero"` // zero for good
}

// InForce reports whether the ban holds at a time.
func (b Ban) InForce(now time.Time) bool { return b.Until.IsZero() || now.Before(b.Until) }

// Refusal is what the account's player is told at each attempt to join.
func (b Ban) Refusal() string {
	ban := outbox.Ban{Reason: b.Reason}
	if !b.Until.IsZero() {
		ban.Until = b.Until.UnixMilli()
	}
	return ban.Refusal()
}

const selectBans = `SELECT account, reason, ends_at, revision FROM bans`

// A storedBan is a row of selectBans.
type storedBan struct {
	account, reason string
	endsAt          sql.NullInt64
	revision        int64
}

func (s *storedBan) targets() []any { return []any{&s.account, &s.reason, &s.endsAt, &s.revision} }

func (s *storedBan) ban() Ban {
	ban := Ban{Account: s.account, Reason: s.reason}
	if s.endsAt.Valid {
		ban.Until = time.UnixMilli(s.endsAt.Int64).UTC()
	}
	return ban
}

// nextBanRevision comes before any change to the bans. It locks the counter until the commit, so revisions appear in
// order, and a poll cannot pass over one.
var nextBanRevision = sqlOf(`UPDATE ban_counter SET revision = revision + 1`)

// storeBan replaces the ban of an account that exists.
func storeBan(b Ban) statement {
	return sqlOf(`INSERT INTO bans (account, reason, ends_at, revision)
		SELECT id, $2, CAST($3 AS BIGINT), revision FROM accounts, ban_counter WHERE id = $1
		ON CONFLICT (account) DO UPDATE SET reason = excluded.reason, ends_at = excluded.ends_at, revision = excluded.revision`,
		b.Account, text(b.Reason), sql.NullInt64{Int64: b.Until.UnixMilli(), Valid: !b.Until.IsZero()})
}

// lengthenBan is like storeBan, and leaves a ban that lasts longer as it is.
func lengthenBan(b Ban) statement {
	s := storeBan(b)
	s.text += ` WHERE excluded.ends_at IS NULL OR excluded.ends_at > bans.ends_at`
	return s
}

// liftBan ends a ban. Its row stays, so that polls hear of the change.
func liftBan(account string) statement {
	return sqlOf(`UPDATE bans SET reason = '', ends_at = 0, revision = (SELECT revision FROM ban_counter) WHERE account = $1`, account)
}

// Ban bans an account that exists, in place of any ban that it has.
func (db *DB) Ban(ctx context.Context, ban Ban) error {
	return db.exec(ctx, nextBanRevision, storeBan(ban))
}

// Unban lifts an account's ban.
func (db *DB) Unban(ctx context.Context, account string) error {
	return db.exec(ctx, nextBanRevision, liftBan(account))
}

func (db *DB) bansSince(ctx context.Context, cursor int64) (bans []Ban, next int64, err error) {
	var stored storedBan
	next, now := cursor, db.now()
	err = db.each(ctx, sqlOf(selectBans+` WHERE revision > $1 ORDER BY revision`, cursor), stored.targets(), func() {
		next = stored.revision
		if ban := stored.ban(); cursor > 0 || ban.InForce(now) {
			bans = append(bans, ban)
		}
	})
	return bans, next, err
}
