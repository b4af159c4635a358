package database

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/storage/accounts"
)

const (
	// repeatLogEvery is how often the log says that the database is down.
	repeatLogEvery = time.Minute
	// upAfter is how long the database counts as down after a failure. On a full disk, reads succeed between the
	// failing writes, so this is longer than the pause between a room's tries.
	upAfter = 2 * time.Second
)

// ErrDown is the cause of every error of Handle.Use. Its text is safe to show to players.
var ErrDown = errors.New("the accounts cannot be reached for now; try again")

// Handle is a database that opens at its first use. It is safe for concurrent use.
type Handle struct {
	locate    func() (string, error)
	ownership Ownership
	logger    *slog.Logger

	opening chan struct{} // has an item while a goroutine opens the database
	db      atomic.Pointer[accounts.DB]
	inUse   context.Context // ends once the server depends on the database
	noteUse context.CancelFunc
	bans    atomic.Pointer[Bans]
	ousted  atomic.Pointer[error] // set for good once another server has adopted the database

	mutex         sync.Mutex
	isDown        bool
	failedAt      time.Time // when a use last failed
	loggedAt      time.Time // when the log last said that the database is down
	awaitsGoodLog bool      // the log has not said since that the database is up
}

// New opens nothing yet. locate returns what accounts.Open takes, and is called each time the handle tries to open.
func New(locate func() (location string, err error), ownership Ownership, logger *slog.Logger) *Handle {
	h := &Handle{locate: locate, ownership: ownership, logger: logger, opening: make(chan struct{}, 1)}
	h.inUse, h.noteUse = context.WithCancel(context.Background())
	return h
}

// Require opens the database, unless it is in use already. A PostgreSQL server that does not answer is no error, since
// rooms play on without it.
func (h *Handle) Require(ctx context.Context) error {
	if h.InUse() {
		return nil
	}
	location, err := h.locate()
	if err != nil {
		return err
	}
	_, err = h.open(ctx)
	isLasting := !accounts.IsPostgres(location) || errors.Is(err, accounts.ErrNewer) || errors.Is(err, accounts.ErrNotOwner)
	if err != nil && isLasting {
		return err
	}
	h.noteOutcome(err)
	h.noteUse()
	return nil
}

// InUse reports whether the database has been opened or required. From then on, each join has to ask it.
func (h *Handle) InUse() bool { return h.inUse.Err() != nil }

// Use runs work on the database, which it opens first if need be. It logs a failure.
func (h *Handle) Use(ctx context.Context, work func(*accounts.DB) error) error {
	db, err := h.open(ctx)
	if err == nil {
		err = work(db)
	}
	if err == nil || ctx.Err() == nil { // A caller that has given up has learnt nothing about the database.
		h.noteOutcome(err)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDown, err)
	}
	return nil
}

func (h *Handle) open(ctx context.Context) (*accounts.DB, error) {
	if cause := h.ousted.Load(); cause != nil {
		return nil, *cause
	}
	if db := h.db.Load(); db != nil {
		return db, nil
	}
	select {
	case h.opening <- struct{}{}:
		defer func() { <-h.opening }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if db := h.db.Load(); db != nil {
		return db, nil
	}
	location, err := h.locate()
	if err != nil {
		return nil, err
	}
	db, err := accounts.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	if err := h.ownership.take(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	h.logger.Info("accounts are stored", "database", accounts.Describe(location))
	h.db.Store(db)
	h.noteUse()
	return db, nil
}

func (h *Handle) noteOutcome(err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err != nil {
		h.failedAt = time.Now()
	}
	h.isDown = time.Since(h.failedAt) < upAfter
	switch {
	case err != nil && time.Since(h.loggedAt) >= repeatLogEvery:
		h.loggedAt, h.awaitsGoodLog = time.Now(), true
		h.logger.Error("the database is down; rooms play on, and their writes wait", "cause", err.Error())
	case !h.isDown && h.awaitsGoodLog:
		h.awaitsGoodLog = false
		h.logger.Info("the database is up again")
	}
}

// IsDown reports whether a use of the database has failed lately.
func (h *Handle) IsDown() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.isDown
}

// Close is called after the last use.
func (h *Handle) Close() error {
	if db := h.db.Load(); db != nil {
		return db.Close()
	}
	return nil
}
