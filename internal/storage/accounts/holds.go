package accounts

import (
	"context"
	"database/sql"
	"errors"
)

// A Hold is a room's sole right to an account's profile.
type Hold struct {
	Account, Room string
	Token         string // tells this hold from every other
}

// An Admission is the database's answer to a join.
type Admission struct {
	Account string
	Ban     *Ban   // the ban that keeps the account out, if there is one
	Holder  *Hold  // the hold that is in the way of a claim, which may be an earlier one of the same room
	Profile []byte // set by a claim that succeeded, unless the account has no profile yet
}

// Resolve finds a visitor's account and its ban, for a game without profiles.
func (db *DB) Resolve(ctx context.Context, v Visitor) (admission Admission, err error) {
	err = db.write(ctx, func(t *transaction) error {
		if admission, err = t.resolve(v); err != nil || v.Identity == "" && v.Secret == "" {
			return err // A visitor who cannot come back needs no row.
		}
		return t.exec(t.noteVisit(admission.Account, v))
	})
	return admission, err
}

// Claim is like Resolve, and takes hold of the account for a room, unless the answer has a Ban or a Holder. A claim
// that failed may have taken effect, and can be repeated with the same token.
func (db *DB) Claim(ctx context.Context, v Visitor, room, token string) (admission Admission, err error) {
	if room == "" || token == "" {
		return Admission{}, errors.New("a claim needs a room and a token")
	}
	err = db.write(ctx, func(t *transaction) error {
		if admission, err = t.resolve(v); err != nil || admission.Ban != nil {
			return err
		}
		hold, profile := Hold{Account: admission.Account}, []byte(nil)
		if err := t.exec(t.noteVisit(hold.Account, v),
			sqlOf(`INSERT INTO holds (account, room, token) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, hold.Account, room, token)); err != nil {
			return err
		}
		_, err := t.row(sqlOf(`SELECT room, token, `+latestProfile+` WHERE id = $1`, hold.Account), &hold.Room, &hold.Token, &profile)
		if hold.Token == token {
			admission.Profile = profile
		} else {
			admission.Holder = &hold
		}
		return err
	})
	return admission, err
}

func (t *transaction) resolve(v Visitor) (Admission, error) {
	account, err := t.accountOf(v)
	if err != nil {
		return Admission{}, err
	}
	var stored storedBan
	found, err := t.row(sqlOf(selectBans+` WHERE account = $1`, account), stored.targets()...)
	if ban := stored.ban(); found && ban.InForce(t.now) {
		return Admission{Account: account, Ban: &ban}, nil
	}
	return Admission{Account: account}, err
}

// noteVisit creates or updates an account's row, and so locks it.
func (t *transaction) noteVisit(account string, v Visitor) statement {
	return sqlOf(`INSERT INTO accounts (id, identity, name, created_at, seen_at) VALUES ($1, $2, $3, $4, $4)
		ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at,
			name = COALESCE(NULLIF(excluded.name, ''), accounts.name),
			identity = COALESCE(NULLIF(excluded.identity, ''), accounts.identity)`,
		account, text(v.Identity), text(v.Name), t.now.UnixMilli())
}

// Want asks a hold's room to release the account. The room hears of it through Poll.
func (db *DB) Want(ctx context.Context, hold Hold) error {
	return db.exec(ctx, sqlOf(`UPDATE holds SET wanted = TRUE WHERE account = $1 AND token = $2 AND NOT wanted`, hold.Account, hold.Token))
}

// holds lists the holds that meet a condition.
func (db *DB) holds(ctx context.Context, condition string, args ...any) (holds []Hold, err error) {
	var h Hold
	err = db.each(ctx, sqlOf(`SELECT account, room, token FROM holds WHERE `+condition+` ORDER BY account`, args...),
		[]any{&h.Account, &h.Room, &h.Token}, func() { holds = append(holds, h) })
	return holds, err
}

// endHold frees an account. It stores the given profile or, if that is empty, the last one that was delivered.
func (t *transaction) endHold(account, token string, profile []byte) []statement {
	return []statement{
		// This locks the account first, so that the next statement cannot see a hold that another node is ending.
		sqlOf(`UPDATE accounts SET seen_at = $2 WHERE id = $1`, account, t.now.UnixMilli()),
		sqlOf(`UPDATE accounts SET profile = COALESCE($3, holds.profile, accounts.profile) FROM holds
			WHERE id = $1 AND account = $1 AND token = $2`, account, token, sql.Null[[]byte]{V: profile, Valid: len(profile) > 0}),
		sqlOf(`DELETE FROM holds WHERE account = $1 AND token = $2`, account, token),
		dropDeleted(account),
	}
}

// News is what rooms have to act on.
type News struct {
	Wanted  []Hold // the holds that someone waits for, until they end
	Deleted []Hold // those of the wanted holds whose accounts have been deleted
	Bans    []Ban  // the bans that have changed; one that was lifted is no longer in force
	Cursor  int64  // for the next poll
}

// Poll returns the news since the poll that gave the cursor. The cursor 0 gives every ban that is in force.
func (db *DB) Poll(ctx context.Context, cursor int64) (news News, err error) {
	if news.Wanted, err = db.holds(ctx, `wanted`); err != nil {
		return News{Cursor: cursor}, err
	}
	if len(news.Wanted) > 0 {
		if news.Deleted, err = db.holds(ctx, `wanted AND (SELECT deleted FROM accounts WHERE id = account)`); err != nil {
			return News{Cursor: cursor}, err
		}
	}
	if news.Bans, news.Cursor, err = db.bansSince(ctx, cursor); err != nil {
		return News{Cursor: cursor}, err
	}
	return news, nil
}
