package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// requestTimeout is short since NATS does not answer a request that an election has swallowed.
	requestTimeout = 2 * time.Second
	// The pause between attempts doubles. The first is enough for a replica that is one message behind.
	firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond
)

// A settled error is one that another attempt would not change.
type settled struct{ error }

// retry calls attempt until it succeeds, its error is settled, or ctx ends.
func retry(ctx context.Context, each time.Duration, attempt func(context.Context) error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		bounded, cancel := context.WithTimeout(ctx, each)
		err := attempt(bounded)
		cancel()
		if final, is := errors.AsType[settled](err); is {
			return final.error
		} else if err == nil {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("NATS: %w (%w)", err, context.Cause(ctx))
		}
	}
}

// whileHeld returns a context that also ends with held, and for its cause.
func whileHeld(ctx, held context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	keep := context.AfterFunc(held, func() { cancel(context.Cause(held)) })
	return ctx, func() { keep(); cancel(nil) }
}
