// Package wait holds the small selects that goroutines wait for each other with.
package wait

import (
	"context"
	"time"
)

// Sleep returns after a duration, or as soon as ctx ends. It reports false if ctx has ended.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// IsClosed reports whether a channel on which nothing is ever sent has been closed. It does not block.
func IsClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
