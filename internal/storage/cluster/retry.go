package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// requestTimeout is short, since NATS never answers a request that is lost during an election.
	requestTimeout = 2 * time.Second
	// The pause between attempts doubles. The first pause is enough for a replica that is one message behind.
	firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond
)

// A permanent error is an error that another attempt would not change.
type permanent struct{ error }

// retry calls attempt until it succeeds, its error is permanent, or ctx ends. The argument each is the timeout of
// one attempt.
func retry(ctx context.Context, each time.Duration, attempt func(context.Context) error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		bounded, cancel := context.WithTimeout(ctx, each)
		err := attempt(bounded)
		cancel()
		if final, is := errors.AsType[permanent](err); is {
			return final.error
		} else if err == nil {
			return nil
		}
		if !wait.Sleep(ctx, pause) {
			return fmt.Errorf("NATS: %w (%w)", err, context.Cause(ctx))
		}
	}
}

// whileHeld returns a context that also ends when held does, with the same cause.
func whileHeld(ctx, held context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	keep := context.AfterFunc(held, func() { cancel(context.Cause(held)) })
	return ctx, func() { keep(); cancel(nil) }
}
