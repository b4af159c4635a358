package rooms

import (
	"log/slog"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// What scripts may print. A burst is as much as printBurstSeconds allow.
const (
	printLinesPerSecond = 100 // in one room
	printBytesPerSecond = 32 << 10
	printBurstSeconds   = 10
	printingRooms       = 5 // all rooms together may print as much as this many
	maxPrintBytes       = 16 << 10
	// dropReports is the least time between a room's warnings of dropped lines.
	dropReports = 10 * time.Second
)

// A printAllowance is what may still be printed.
type printAllowance struct{ lines, bytes *rate.Limiter }

func newPrintAllowance(rooms int) printAllowance {
	limiter := func(perSecond int) *rate.Limiter {
		return rate.NewLimiter(rate.Limit(rooms*perSecond), rooms*perSecond*printBurstSeconds)
	}
	return printAllowance{limiter(printLinesPerSecond), limiter(printBytesPerSecond)}
}

func (a printAllowance) take(now time.Time, bytes int) bool {
	return a.lines.AllowN(now, 1) && a.bytes.AllowN(now, bytes)
}

// A printer passes on what one room's scripts print, and counts what it drops. It belongs
// to the host's goroutine.
type printer struct {
	set        *Set
	logger     *slog.Logger
	allowance  printAllowance
	dropped    int // since the last warning
	reportedAt time.Time
}

func (p *printer) print(line string) {
	if len(line) > maxPrintBytes {
		line = strings.ToValidUTF8(line[:maxPrintBytes], "") + "…"
	}
	switch now, config := time.Now(), &p.set.config; {
	case !p.allowance.take(now, len(line)) || !p.set.printing.take(now, len(line)):
		p.dropped++
		config.Metrics.DroppedPrint()
	case config.Print != nil:
		config.Print(line)
	default:
		p.logger.Info("print", "text", line)
	}
}

func (p *printer) reportIfDue(now time.Time) {
	if p.dropped > 0 && now.Sub(p.reportedAt) >= dropReports {
		p.reportedAt = now
		p.report()
	}
}

func (p *printer) report() {
	if p.dropped > 0 {
		p.logger.Warn("the scripts print too much, and lines were dropped", "count", p.dropped)
		p.dropped = 0
	}
}
