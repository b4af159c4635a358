package accounts

import (
	"crypto/rand"

	"github.com/tickwire/tickwire/systems/outbox"
)

// A Visitor is someone who wants to join a room.
type Visitor struct {
	Account  string // set if it is known already, as it is after a move
	Identity string // from the sign-in; empty for a guest
	Secret   string // the client's guest secret, if it has one
	Name     string
}

// ID returns the id of the account that an identity or, without one, a guest secret leads to, unless a guest has
// signed in. It is random if both are empty.
func ID(identity, secret string) string {
	if identity == "" && secret == "" {
		secret = rand.Text()
	}
	return outbox.AccountID(identity, secret)
}

const selectLogin = `SELECT account FROM logins WHERE id = $1`

// accountOf returns a visitor's account. An identity that comes for the first time takes over its guest's account.
func (t *transaction) accountOf(v Visitor) (string, error) {
	if v.Account != "" {
		return v.Account, nil
	}
	login := ID(v.Identity, v.Secret)
	if v.Identity == "" {
		return t.follow(login)
	}
	// If two nodes insert this row at once, the second waits, and then follows the choice of the first.
	isFirst, err := t.changes(sqlOf(`INSERT INTO logins (id, account) VALUES ($1, $1) ON CONFLICT DO NOTHING`, login))
	if err == nil && isFirst && v.Secret != "" {
		err = t.adoptGuest(v, login)
	}
	if err != nil {
		return "", err
	}
	return t.follow(login)
}

// follow returns the account that a login leads to, which is the login's own id unless the table says otherwise.
func (t *transaction) follow(login string) (account string, err error) {
	account = login
	_, err = t.row(sqlOf(selectLogin, login), &account)
	return account, err
}

// adoptGuest gives the guest's account to the identity, and a new account to the secret. It does nothing if the guest
// has no account, or the identity has one.
func (t *transaction) adoptGuest(v Visitor, login string) error {
	guestLogin := ID("", v.Secret)
	guest, err := t.follow(guestLogin)
	if err != nil {
		return err
	}
	adopted, err := t.changes(sqlOf(`UPDATE accounts SET identity = $1 WHERE id = $2 AND identity = '' AND NOT deleted
		AND NOT EXISTS (SELECT 1 FROM accounts own WHERE own.id = $3)`, text(v.Identity), guest, login))
	if !adopted {
		return err
	}
	const lead = `INSERT INTO logins (id, account) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET account = excluded.account`
	return t.exec(sqlOf(lead, login, guest), sqlOf(lead, guestLogin, ID("", "")))
}
