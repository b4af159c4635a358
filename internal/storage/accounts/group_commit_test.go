package accounts

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestWaitingWritesShareACommitWithoutThoseThatFailOrGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, broken := openNode(t, ""), errors.New("broken")
		ranIn := map[string]*transaction{}
		start := func(ctx context.Context, board string, then func() error) chan error {
			done := make(chan error, 1)
			go func() {
				done <- db.write(ctx, func(t *transaction) error {
					ranIn[board] = t
					return errors.Join(t.exec(setDirection(board, true)), then())
				})
			}()
			synctest.Wait()
			return done
		}
		pass, proceed := func() error { return nil }, make(chan error)
		impatient, giveUp := context.WithCancel(t.Context())
		slow := start(t.Context(), "slow", func() error { return <-proceed })
		first := start(t.Context(), "first", pass)
		failed := start(t.Context(), "failed", func() error { return broken })
		withdrawn := start(impatient, "withdrawn", pass)
		last := start(t.Context(), "last", pass)
		giveUp()
		testkit.ErrorIs(t, <-withdrawn, context.Canceled)
		close(proceed)

		testkit.NoError(t, errors.Join(<-slow, <-first, <-last))
		testkit.ErrorIs(t, <-failed, broken)
		testkit.Equal(t, ranIn["first"], ranIn["last"])
		testkit.Equal(t, db.count(`ascending_boards`), 3)
		testkit.Equal(t, db.count(`ascending_boards WHERE board IN ('slow', 'first', 'last')`), 3)
	})
}
