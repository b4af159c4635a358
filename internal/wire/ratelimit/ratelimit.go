// Package ratelimit limits how many commands, messages or lines a sender may send in a
// second, and how many bytes.
package ratelimit

import (
	"cmp"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
)

// WithDefaults fills in the limits that are not set, and keeps all within what a Welcome can carry.
func WithDefaults(l wire.Limits) wire.Limits {
	setting := func(given, fallback int) int { return cmp.Or(min(max(given, 0), wire.MaxSetting), fallback) }
	return wire.Limits{
		CommandBytes:          setting(l.CommandBytes, 16<<10),
		CommandsPerSecond:     setting(l.CommandsPerSecond, 120),
		CommandBurst:          setting(l.CommandBurst, 240),
		CommandBytesPerSecond: setting(l.CommandBytesPerSecond, 64<<10),
	}
}

// Bucket is a token bucket that limits both the number of items and their total size.
type Bucket struct{ Count, Bytes *rate.Limiter }

// NewBucket returns a full bucket, which holds burstSeconds' worth of each rate.
func NewBucket(perSecond, bytesPerSecond, burstSeconds int) Bucket {
	return Bucket{
		rate.NewLimiter(rate.Limit(perSecond), burstSeconds*perSecond),
		rate.NewLimiter(rate.Limit(bytesPerSecond), burstSeconds*bytesPerSecond),
	}
}

// Allow charges an item of so many bytes, and reports whether the item is within the limits.
func (b Bucket) Allow(now time.Time, size int) bool {
	return b.Count.AllowN(now, 1) && b.Bytes.AllowN(now, size)
}

// Commands limits one sender's commands. A player's client and its server.lua are separate senders.
type Commands struct {
	limits wire.Limits
	bucket Bucket
}

// New returns a limiter that starts with its full burst available.
func New(l wire.Limits) Commands {
	return Commands{l, Bucket{
		rate.NewLimiter(rate.Limit(l.CommandsPerSecond), l.CommandBurst),
		rate.NewLimiter(rate.Limit(l.CommandBytesPerSecond), l.ByteBurst()),
	}}
}

// Take charges a command of so many bytes, or returns why it is refused.
func (c Commands) Take(now time.Time, size int) error {
	switch l := c.limits; {
	case size > l.CommandBytes:
		return fmt.Errorf("the command has %d bytes; the limit is %d", size, l.CommandBytes)
	case !c.bucket.Count.AllowN(now, 1):
		return fmt.Errorf("too many commands: the limit is %d a second, in bursts of %d", l.CommandsPerSecond, l.CommandBurst)
	case !c.bucket.Bytes.AllowN(now, size):
		return fmt.Errorf("too many bytes of commands: the limit is %d a second", l.CommandBytesPerSecond)
	}
	return nil
}
