package systems

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

const (
	// A rule's first few distinct errors are logged at once. After that, since a
	// message may hold an id or a value, the rule gets one line in quietSeconds.
	maxLoggedErrors = 8
	quietSeconds    = 60
	maxLoggedBytes  = 8 << 10 // of one message
)

// A faultLog tells a room's log, its inspector and the caller of Tick about failures.
type faultLog struct {
	logger      *slog.Logger
	now         *Tick
	quietTicks  uint64
	watcher     func(rule, message, traceback string, count int)
	first       error    // since Tick or Start began
	tallied     []*guard // those with failures that wait for the end of the tick
	switchedOff []*guard
}

// A faultHistory is what the log remembers of one rule.
type faultHistory struct {
	waiting      error // the first of this tick's failures, for a rule that is tallied
	waitingCount int
	logged       map[string]bool
	unlogged     int // failures since the rule's last line
	quietUntil   uint64
}

// A tracedError says where it came from, as those of scripts and panics do.
type tracedError interface {
	error
	Stack() string
}

// A countedError is the first of several failures, such as those of a script's each.
type countedError interface {
	error
	Count() int
}

// report tells of a failure at once.
func (l *faultLog) report(g *guard, err error) {
	l.noteFirst(g, err)
	count := 1
	if counted, is := errors.AsType[countedError](err); is {
		count = counted.Count()
	}
	l.tell(g, err, count)
}

// tally is report for a rule that is called many times in a tick. The first of its
// failures stands for them all.
func (l *faultLog) tally(g *guard, err error) {
	l.noteFirst(g, err)
	if g.waiting == nil {
		g.waiting, l.tallied = err, append(l.tallied, g)
	}
	g.waitingCount++
}

func (l *faultLog) noteFirst(g *guard, err error) {
	if l.first == nil {
		l.first = fmt.Errorf("%s: %w", g.name, err)
	}
}

// finish tells of the tallied failures, and returns the first failure since its last call.
func (l *faultLog) finish() (first error) {
	for _, g := range l.tallied {
		l.tell(g, g.waiting, g.waitingCount)
		g.waiting, g.waitingCount = nil, 0
	}
	first, l.first, l.tallied = l.first, nil, l.tallied[:0]
	return first
}

func (l *faultLog) tell(g *guard, err error, count int) {
	message, traceback, tick := err.Error(), "", l.now.Number
	if len(message) > maxLoggedBytes {
		message = strings.ToValidUTF8(message[:maxLoggedBytes], "") + "…"
	}
	if traced, is := errors.AsType[tracedError](err); is {
		traceback = traced.Stack()
	}
	if l.watcher != nil {
		l.watcher(g.name, message, traceback, count)
	}
	isNew, hasRoom := !g.logged[message], len(g.logged) < maxLoggedErrors
	if isNew && hasRoom {
		if g.logged == nil {
			g.logged = map[string]bool{}
		}
		g.logged[message] = true
	} else if tick < g.quietUntil {
		g.unlogged += count
		return
	}
	if isNew {
		attributes := []any{"rule", g.name, "tick", tick, "error", message, "count", count}
		if traceback != "" {
			attributes = append(attributes, "traceback", traceback)
		}
		l.logger.Error("a rule failed", attributes...)
	} else {
		g.unlogged += count
	}
	if g.unlogged > 0 {
		l.logger.Warn("a rule has failed more often than the log shows", "rule", g.name, "tick", tick, "count", g.unlogged)
	}
	g.unlogged, g.quietUntil = 0, tick+l.quietTicks
}

func (l *faultLog) switchOff(g *guard) {
	l.switchedOff = append(l.switchedOff, g)
	l.logger.Error("switched off after three overruns in a row", "rule", g.name, "tick", l.now.Number)
}

func (l *faultLog) switchAllOn() {
	for _, g := range l.switchedOff {
		g.overruns = 0
	}
	l.switchedOff = nil
}

// SwitchedOff names the rules that three overruns in a row have switched off, such as
// `system "think"`. A reload switches them on again.
func (r *Room) SwitchedOff() (rules []string) {
	for _, g := range r.faults.switchedOff {
		rules = append(rules, g.name)
	}
	return rules
}
