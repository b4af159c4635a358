package netsync

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

// Config holds a replicator's settings. The zero value works.
type Config struct {
	// Limits on one player's commands. Past them, commands are refused.
	CommandBytes          int // of one; default 16 KiB
	CommandsPerSecond     int // default 120
	CommandBurst          int // default 240
	CommandBytesPerSecond int // default 64 KiB

	// A client that is more than MaxLag behind, or has more than MaxQueuedBytes
	// waiting, gets nothing more until it has caught up, and then a keyframe. One that
	// acknowledges nothing for StuckAfter is dropped. Both times are the room's.
	MaxLag         time.Duration // default 3 s
	MaxQueuedBytes int           // default 4 MiB
	StuckAfter     time.Duration // default 30 s

	Logger *slog.Logger // default none
	Stats  *Stats       // where to count; replicators may share one
}

func (c Config) withDefaults() Config {
	c.CommandBytes = setting(c.CommandBytes, 16<<10)
	c.CommandsPerSecond = setting(c.CommandsPerSecond, 120)
	c.CommandBurst = setting(c.CommandBurst, 240)
	c.CommandBytesPerSecond = setting(c.CommandBytesPerSecond, 64<<10)
	c.MaxLag = cmp.Or(c.MaxLag, 3*time.Second)
	c.MaxQueuedBytes = cmp.Or(c.MaxQueuedBytes, 4<<20)
	c.StuckAfter = cmp.Or(c.StuckAfter, 30*time.Second)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Stats = cmp.Or(c.Stats, &Stats{})
	return c
}

// setting keeps a limit within what a Welcome can carry.
func setting(given, fallback int) int { return cmp.Or(min(max(given, 0), wire.MaxSetting), fallback) }

func (c Config) limits() wire.Limits {
	return wire.Limits{
		CommandBytes: c.CommandBytes, CommandsPerSecond: c.CommandsPerSecond,
		CommandBurst: c.CommandBurst, CommandBytesPerSecond: c.CommandBytesPerSecond,
	}
}
