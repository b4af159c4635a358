package rooms

import (
	"log/slog"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
)

// These limit what scripts may print. A burst may use up printBurstSeconds' worth at once.
const (
	printLinesPerSecond = 100 // in one room
	printBytesPerSecond = 32 << 10
	printBurstSeconds   = 10
	printingRooms       = 5 // all rooms together may print as much as this many rooms
	maxPrintBytes       = 16 << 10
	// dropWarningEvery is the least time between a room's warnings of dropped lines.
	dropWarningEvery = 10 * time.Second
)

// newPrintLimit returns the limit on printed lines and bytes for so many rooms together.
func newPrintLimit(rooms int) ratelimit.Bucket {
	return ratelimit.NewBucket(rooms*printLinesPerSecond, rooms*printBytesPerSecond, printBurstSeconds)
}

// A printer passes on what one room's scripts print, and counts what it drops. It belongs
// to the runner's goroutine.
type printer struct {
	output      func(line string) // nil to log the lines
	logger      *slog.Logger
	metrics     *metrics.Server
	roomLimit   ratelimit.Bucket
	serverLimit ratelimit.Bucket
	dropped     int // since the last warning
	warnedAt    time.Time
}

func (p *printer) print(line string) {
	if len(line) > maxPrintBytes {
		line = strings.ToValidUTF8(line[:maxPrintBytes], "") + "…"
	}
	switch now := time.Now(); {
	case !p.roomLimit.Allow(now, len(line)) || !p.serverLimit.Allow(now, len(line)):
		p.dropped++
		p.metrics.DroppedPrint()
	case p.output != nil:
		p.output(line)
	default:
		p.logger.Info("print", "text", line)
	}
}

func (p *printer) warnIfDue(now time.Time) {
	if p.dropped > 0 && now.Sub(p.warnedAt) >= dropWarningEvery {
		p.warnedAt = now
		p.warn()
	}
}

func (p *printer) warn() {
	if p.dropped > 0 {
		p.logger.Warn("the scripts print too much, and lines were dropped", "count", p.dropped)
		p.dropped = 0
	}
}
