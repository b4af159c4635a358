package wait_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestSleepEndsWithItsTimeOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		start := time.Now()
		testkit.Equal(t, wait.Sleep(ctx, time.Second), true)
		testkit.Equal(t, time.Since(start), time.Second)
		testkit.Equal(t, wait.IsClosed(ctx.Done()), false)
		testkit.Equal(t, wait.Sleep(ctx, time.Hour), false)
		testkit.Equal(t, time.Since(start), 3*time.Second)
		testkit.Equal(t, wait.IsClosed(ctx.Done()), true)
		testkit.Equal(t, wait.Sleep(ctx, 0), false)
	})
}
