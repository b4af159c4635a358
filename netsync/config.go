package netsync

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/internal/wire/tickets"
)

// Config holds a replicator's settings. The zero value works.
type Config struct {
	Limits wire.Limits // A player's commands are refused past these limits.

	// A client that is more than MaxLag behind, or has more than MaxQueuedBytes
	// waiting, gets nothing more until it has caught up, and then a keyframe. A client that
	// acknowledges nothing for StuckAfter is dropped. Both durations are in room time.
	MaxLag         time.Duration // default 3 s
	MaxQueuedBytes int           // default 4 MiB
	StuckAfter     time.Duration // default 30 s

	Tickets *tickets.Sealer // seals the tickets of players who move; by default with a random key

	Admitted func() // If set, the tick calls it for each client that is let in.

	KindComponents func() []string // If set, it names the components that only some of the game's kinds of room have.

	LogMistakes bool // Log what clients say they have predicted wrongly.

	Logger *slog.Logger // default none
	Stats  *Stats       // receives the counts; several replicators may share it
}

func (c Config) withDefaults() Config {
	c.Limits = ratelimit.WithDefaults(c.Limits)
	c.MaxLag = cmp.Or(c.MaxLag, 3*time.Second)
	c.MaxQueuedBytes = cmp.Or(c.MaxQueuedBytes, 4<<20)
	c.StuckAfter = cmp.Or(c.StuckAfter, 30*time.Second)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Stats = cmp.Or(c.Stats, &Stats{})
	if c.Tickets == nil {
		c.Tickets = tickets.NewSealer(nil)
	}
	return c
}
