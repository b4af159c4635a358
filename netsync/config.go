package netsync

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
)

// Config holds a replicator's settings. The zero value works.
type Config struct {
	Limits wire.Limits // past them, a player's commands are refused

	// A client that is more than MaxLag behind, or has more than MaxQueuedBytes
	// waiting, gets nothing more until it has caught up, and then a keyframe. One that
	// acknowledges nothing for StuckAfter is dropped. Both times are the room's.
	MaxLag         time.Duration // default 3 s
	MaxQueuedBytes int           // default 4 MiB
	StuckAfter     time.Duration // default 30 s

	Admitted func() // is called in the tick for each client that is let in; may be nil

	Logger *slog.Logger // default none
	Stats  *Stats       // where to count; replicators may share one
}

func (c Config) withDefaults() Config {
	c.Limits = ratelimit.WithDefaults(c.Limits)
	c.MaxLag = cmp.Or(c.MaxLag, 3*time.Second)
	c.MaxQueuedBytes = cmp.Or(c.MaxQueuedBytes, 4<<20)
	c.StuckAfter = cmp.Or(c.StuckAfter, 30*time.Second)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Stats = cmp.Or(c.Stats, &Stats{})
	return c
}
