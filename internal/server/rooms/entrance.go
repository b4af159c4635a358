package rooms

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/netsync"
)

const (
	// askTimeout is how long a join waits for one answer of the database.
	askTimeout = 5 * time.Second
	// holderTimeout is how long a join waits for another room to release the account.
	holderTimeout = 12 * time.Second
	// A join that has to ask again pauses first. The pause doubles from firstPause up to longestPause.
	firstPause   = 10 * time.Millisecond
	longestPause = 160 * time.Millisecond
)

var (
	errHeld = errors.New("another room still has your profile; try again")
	// These two never reach a client. They bring a request back from the room's lobby, to be made again.
	errAskAgain  = errors.New("the database has to be asked again")
	errNeedsCopy = errors.New("the profile would lose data")
)

// A bannedError is the refusal of an account that is banned.
type bannedError struct{ accounts.Ban }

func (e bannedError) Error() string { return e.Refusal() }

// isAboutAccount reports whether an error of roomRunner.enter would be the same in any other room.
func isAboutAccount(err error) bool {
	_, isBanned := errors.AsType[bannedError](err)
	return isBanned || errors.Is(err, database.ErrDown) || errors.Is(err, errHeld) || errors.Is(err, errReplaced)
}

// An entrance takes one client into a running room. It finds the client's account, keeps out one that is banned, and
// in a game with profiles claims the account. It belongs to the client's goroutine.
type entrance struct {
	runner   *roomRunner
	database *database.Handle
	request  netsync.Request
	visitor  accounts.Visitor
}

// enter returns the link with the room's answer, or else why the room has not been asked.
func (r *roomRunner) enter(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	e := &entrance{runner: r, database: r.set.database, request: request, visitor: accounts.Visitor{
		Account: request.Account, Identity: request.Identity, Secret: request.Secret, Name: request.Name,
	}}
	e.request.Account = cmp.Or(request.Account, accounts.ID(request.Identity, request.Secret))
	if request.Identity == "" && request.Secret == "" { // The id is random, and has to stay the same for each try.
		e.visitor.Account = e.request.Account
	}
	if !e.database.InUse() && !r.hasProfiles.Load() {
		return e.ask(ctx, nil)
	}
	if request.Resuming() { // A session that is still good needs no database.
		if link, err := e.ask(ctx, func() error { return errAskAgain }); !errors.Is(err, errAskAgain) {
			return link, err
		}
	}
	try := e.resolve
	if r.hasProfiles.Load() {
		try = e.claim
	}
	giveUpAt := time.Now().Add(holderTimeout)
	for pause := firstPause; time.Now().Before(giveUpAt); pause = min(2*pause, longestPause) {
		if link, err := try(ctx); !errors.Is(err, errAskAgain) {
			return link, err
		}
		if !wait.Sleep(ctx, pause) {
			return nil, ctx.Err()
		}
	}
	return nil, errHeld
}

// ask hands the request to the room. Unless the client resumes a session, check runs on the room's goroutine just
// before the player would join. Its error takes the place of the link.
func (e *entrance) ask(ctx context.Context, check func() error) (*netsync.Link, error) {
	request, lobby := e.request, e.runner.replicator.Lobby
	var objection error
	if check != nil {
		request.Admit = func() error { objection = check(); return objection }
	}
	link := lobby.Open(request)
	if err := lobby.Await(ctx, link); err != nil {
		return nil, err
	}
	if objection != nil {
		return nil, objection
	}
	return link, nil
}

// lookUp asks the database about the visitor.
func (e *entrance) lookUp(ctx context.Context, query func(context.Context, *accounts.DB) (accounts.Admission, error)) (a accounts.Admission, err error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	if err := e.database.Use(ctx, func(db *accounts.DB) (err error) { a, err = query(ctx, db); return err }); err != nil {
		return a, err
	}
	if e.request.Account = a.Account; a.Ban != nil {
		return a, bannedError{*a.Ban}
	}
	return a, nil
}

// checkBan catches a ban that has come since the database answered. The room itself applies any later ban.
func (e *entrance) checkBan() error {
	if _, isBanned := e.database.Bans().Of(e.request.Account); isBanned {
		return errAskAgain
	}
	return nil
}

// resolve is one try in a game without profiles.
func (e *entrance) resolve(ctx context.Context) (*netsync.Link, error) {
	_, err := e.lookUp(ctx, func(ctx context.Context, db *accounts.DB) (accounts.Admission, error) {
		return db.Resolve(ctx, e.visitor)
	})
	if err != nil {
		return nil, err
	}
	return e.ask(ctx, e.checkBan)
}
