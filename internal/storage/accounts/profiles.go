package accounts

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
)

// latestProfile ends a list of columns with an account's profile, which is in its hold once a save has delivered it.
const latestProfile = `COALESCE(holds.profile, accounts.profile) FROM accounts LEFT JOIN holds ON account = id`

// profilesPerPage keeps each query of Profiles short, so that it holds up no server.
const profilesPerPage = 1000

// Profiles calls visit with every stored profile, in the order of the accounts' ids, until visit fails.
func (db *DB) Profiles(ctx context.Context, visit func(account string, profile []byte) error) error {
	var last struct {
		account string
		profile []byte
	}
	for {
		var accounts []string
		var profiles [][]byte
		err := db.each(ctx, sqlOf(`SELECT id, `+latestProfile+` WHERE id > $1 ORDER BY id LIMIT $2`, last.account, profilesPerPage),
			[]any{&last.account, &last.profile},
			func() { accounts, profiles = append(accounts, last.account), append(profiles, last.profile) })
		if err != nil || len(accounts) == 0 {
			return err
		}
		for i, account := range accounts {
			if profiles[i] == nil {
				continue
			}
			if err := visit(account, profiles[i]); err != nil {
				return err
			}
		}
	}
}

// KeepCopy stores a profile as it is before data is dropped from it. The copy stays until the account is deleted.
func (db *DB) KeepCopy(ctx context.Context, account string, profile []byte) error {
	checksum := sha256.Sum256(profile)
	return db.exec(ctx, sqlOf(`INSERT INTO profile_copies (account, checksum, kept_at, profile) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		account, hex.EncodeToString(checksum[:16]), db.now().UnixMilli(), profile))
}
