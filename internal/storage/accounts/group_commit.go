package accounts

import (
	"context"
	"slices"
	"sync"
)

// A groupCommit runs the writes that are waiting in one transaction. SQLite has one writer at a time and syncs each
// commit, so without it a join would wait for one sync for each busy room.
type groupCommit struct {
	transact func(context.Context, func(*transaction) error) error
	turn     chan struct{} // full while a caller is running a group

	mu      sync.Mutex
	waiting []*queuedWrite
}

type queuedWrite struct {
	work func(*transaction) error
	done chan error
}

// write returns once work is committed or has failed. It may run work again, if another write spoils the transaction.
// The end of ctx stops a write only while that is waiting.
func (g *groupCommit) write(ctx context.Context, work func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &queuedWrite{work, make(chan error, 1)}
	g.mu.Lock()
	g.waiting = append(g.waiting, w)
	g.mu.Unlock()
	select {
	case err := <-w.done:
		return err
	case g.turn <- struct{}{}:
		g.run(g.takeAll())
		<-g.turn
	case <-ctx.Done():
		if g.withdraw(w) {
			return ctx.Err()
		}
	}
	return <-w.done
}

func (g *groupCommit) takeAll() (group []*queuedWrite) {
	g.mu.Lock()
	defer g.mu.Unlock()
	group, g.waiting = g.waiting, nil
	return group
}

// withdraw reports false if a group has taken the write.
func (g *groupCommit) withdraw(w *queuedWrite) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.Index(g.waiting, w)
	if i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
	}
	return i >= 0
}

// run answers every write of a group. If one write fails, the others start again without it.
func (g *groupCommit) run(group []*queuedWrite) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for len(group) > 0 {
		from, to := 0, len(group) // the writes that get the outcome
		err := g.transact(ctx, func(t *transaction) error {
			for i, w := range group {
				if err := w.work(t); err != nil {
					from, to = i, i+1
					return err
				}
			}
			return nil
		})
		for _, w := range group[from:to] {
			w.done <- err
		}
		group = slices.Delete(group, from, to)
	}
}
