package accounts

import (
	"context"
	"math"
	"time"
)

// An Account is an account's own row.
type Account struct {
	ID       string    `json:"id"`
	Identity string    `json:"identity,omitempty"` // empty for a guest
	Name     string    `json:"name"`
	Created  time.Time `json:"created"`
	Seen     time.Time `json:"seen"`           // the last join, leave, score or ban
	Room     string    `json:"room,omitempty"` // the room that holds the account
	Profile  []byte    `json:"-"`
}

// A Record is everything that the database has about an account.
type Record struct {
	Account
	Ban    *Ban               `json:"ban,omitempty"` // only one that is in force
	Scores map[string]float64 `json:"scores"`        // by board
	Copies []ProfileCopy      `json:"-"`
}

// A ProfileCopy is what KeepCopy has stored.
type ProfileCopy struct {
	Kept    time.Time
	Profile []byte
}

// MaxFound is the most accounts that Find returns.
const MaxFound = 20

// Find returns the account with an id or else an identity, or else the accounts with a name, last seen first. Players
// choose their names, so a name never hides an id or an identity.
func (db *DB) Find(ctx context.Context, who string) ([]Account, error) {
	if who == "" {
		return nil, nil
	}
	for _, condition := range []statement{
		sqlOf(`id = $1`, text(who)),
		sqlOf(`id = COALESCE((`+selectLogin+`), $1)`, ID(who, "")),
		sqlOf(`name = $1`, text(who)),
	} {
		var found []Account
		var a Account
		var created, seen int64
		err := db.each(ctx, sqlOf(`SELECT id, identity, name, created_at, seen_at, COALESCE(room, ''), `+latestProfile+`
			WHERE `+condition.text+` AND NOT deleted ORDER BY seen_at DESC, id LIMIT $2`, condition.args[0], MaxFound),
			[]any{&a.ID, &a.Identity, &a.Name, &created, &seen, &a.Room, &a.Profile}, func() {
				a.Created, a.Seen = time.UnixMilli(created).UTC(), time.UnixMilli(seen).UTC()
				found = append(found, a)
			})
		if err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// Record adds an account's ban, scores and copies to its row.
func (db *DB) Record(ctx context.Context, account Account) (Record, error) {
	r := Record{Account: account, Scores: map[string]float64{}}
	var stored storedBan
	if err := db.each(ctx, sqlOf(selectBans+` WHERE account = $1`, r.ID), stored.targets(), func() {
		if ban := stored.ban(); ban.InForce(db.now()) {
			r.Ban = &ban
		}
	}); err != nil {
		return Record{}, err
	}
	var board string
	var score float64
	if err := db.each(ctx, sqlOf(`SELECT board, score FROM scores WHERE account = $1`, r.ID), []any{&board, &score},
		func() { r.Scores[board] = score }); err != nil {
		return Record{}, err
	}
	var kept int64
	var profile []byte
	err := db.each(ctx, sqlOf(`SELECT kept_at, profile FROM profile_copies WHERE account = $1 ORDER BY kept_at, checksum`, r.ID), []any{&kept, &profile},
		func() { r.Copies = append(r.Copies, ProfileCopy{time.UnixMilli(kept).UTC(), profile}) })
	return r, err
}

// Delete removes an account with its profile, scores and ban. If a room holds the account, an empty row stays until the
// room has released it, so that the room cannot write the data back.
func (db *DB) Delete(ctx context.Context, account Account) error {
	return db.exec(ctx,
		nextBanRevision,
		sqlOf(`UPDATE accounts SET deleted = TRUE, identity = '', name = '', profile = NULL WHERE id = $1`, account.ID),
		// No save has a later tick than this, so none replaces the profile.
		sqlOf(`UPDATE holds SET wanted = TRUE, profile = NULL, tick = $2 WHERE account = $1`, account.ID, int64(math.MaxInt64)),
		dropDeleted(account.ID),
		// A guest's login stays. Without it, the secret would lead back to an account that an identity has taken over.
		sqlOf(`DELETE FROM logins WHERE id = $1`, ID(account.Identity, "")),
		sqlOf(`DELETE FROM scores WHERE account = $1`, account.ID),
		sqlOf(`DELETE FROM profile_copies WHERE account = $1`, account.ID),
		liftBan(account.ID))
}

// dropDeleted removes the row of a deleted account that no room holds.
func dropDeleted(account string) statement {
	return sqlOf(`DELETE FROM accounts WHERE id = $1 AND deleted AND NOT EXISTS (SELECT 1 FROM holds WHERE account = $1)`, account)
}
