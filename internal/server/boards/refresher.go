package boards

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/storage/accounts"
)

const (
	// queryEvery leaves time within two seconds for the save that delivers a score, and for a room's next look.
	queryEvery   = 750 * time.Millisecond
	queryTimeout = 10 * time.Second
	// maxQueries keeps many boards from taking all connections to the database, which joins need too.
	maxQueries = 2
	// forgetAfter is how long a board, or a number of its rows, is queried after a room has last asked for it.
	forgetAfter = 3 * time.Second
	warnEvery   = time.Minute
)

// Query returns the first rows of a board, best first.
type Query func(ctx context.Context, board string, limit int) ([]accounts.Row, error)

// A Refresher polls the boards that a server's rooms show. It is safe for concurrent use.
type Refresher struct {
	query    Query
	logger   *slog.Logger
	slots    chan struct{} // holds a value for each query that is under way
	warnings rate.Sometimes

	ctx     context.Context
	stop    context.CancelFunc
	polling sync.WaitGroup

	mutex  sync.Mutex
	boards map[string]*board
}

// A board is what rooms have asked of one leaderboard, and the latest answer. The Refresher's mutex guards it.
type board struct {
	askedAt      time.Time
	limit        int // the most rows that a room has asked for lately
	limitAskedAt time.Time
	latest       *table // nil until a query has succeeded
}

// NewRefresher returns a refresher that makes no query until a room shows a board.
func NewRefresher(query Query, logger *slog.Logger) *Refresher {
	r := &Refresher{
		query: query, logger: logger, boards: map[string]*board{},
		slots: make(chan struct{}, maxQueries), warnings: rate.Sometimes{Interval: warnEvery},
	}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Close ends the queries, and waits for them.
func (r *Refresher) Close() {
	r.mutex.Lock()
	r.stop()
	r.mutex.Unlock()
	r.polling.Wait()
}

// ask keeps the first rows of a board polled. It returns the latest result, or nil if no query has covered that
// many rows yet.
func (r *Refresher) ask(name string, limit int) *table {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ctx.Err() != nil {
		return nil
	}
	b := r.boards[name]
	if b == nil {
		b = &board{}
		r.boards[name] = b
		r.polling.Go(func() { r.poll(name, b) })
	}
	b.askedAt = time.Now()
	if limit >= b.limit || b.askedAt.Sub(b.limitAskedAt) > forgetAfter {
		b.limit, b.limitAskedAt = limit, b.askedAt
	}
	if b.latest == nil || b.latest.limit < limit {
		return nil
	}
	return b.latest
}

// poll refreshes a board for as long as rooms ask for it.
func (r *Refresher) poll(name string, b *board) {
	ticker := time.NewTicker(queryEvery)
	defer ticker.Stop()
	for limit, isWanted := r.keepOrForget(name, b); isWanted; limit, isWanted = r.keepOrForget(name, b) {
		if rows, err := r.read(name, limit); err == nil {
			latest := newTable(rows, limit)
			r.mutex.Lock()
			b.latest = latest
			r.mutex.Unlock()
		} else if r.ctx.Err() == nil {
			r.warnings.Do(func() {
				r.logger.Warn("a leaderboard cannot be read, and stays as it was", "board", name, "cause", err.Error())
			})
		}
		select {
		case <-ticker.C:
		case <-r.ctx.Done():
			return
		}
	}
}

// keepOrForget returns how many rows of a board are wanted, or forgets the board if no room asks for it any more.
func (r *Refresher) keepOrForget(name string, b *board) (limit int, isWanted bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if isWanted = time.Since(b.askedAt) <= forgetAfter; !isWanted {
		delete(r.boards, name)
	}
	return b.limit, isWanted
}

func (r *Refresher) read(name string, limit int) ([]accounts.Row, error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
	ctx, cancel := context.WithTimeout(r.ctx, queryTimeout)
	defer cancel()
	return r.query(ctx, name, limit)
}
