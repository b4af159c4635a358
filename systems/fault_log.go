package systems

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

const (
	// A rule's first maxLoggedErrors distinct errors are logged at once. After that, the rule's errors are
	// logged at most once every quietSeconds, because messages that differ only by an id or a value would flood
	// the log.
	maxLoggedErrors = 8
	quietSeconds    = 60
	maxMessageBytes = 8 << 10
)

// Fault is a failure of a rule. It may stand for several failures of that rule in one tick.
type Fault struct {
	Rule      string // such as `system "think"`
	Tick      uint64
	Count     int
	Message   string
	Traceback string // empty unless the failure is a script's error or a panic
}

func (f Fault) Error() string {
	if f.Count == 1 {
		return fmt.Sprintf("%s (%s, tick %d)", f.Message, f.Rule, f.Tick)
	}
	return fmt.Sprintf("%s (%s, tick %d, %d times)", f.Message, f.Rule, f.Tick, f.Count)
}

// Stack returns the calls that led to the fault, innermost first.
func (f Fault) Stack() string { return f.Traceback }

// FaultLog collects the failures of a simulation's rules, and writes them to Config.Logger
// without flooding it.
type FaultLog struct {
	logger      *slog.Logger
	clock       *clock
	watcher     func(Fault)
	first       error    // the first failure since Tick or Start began
	distinct    []error  // each is a Fault
	batching    []*guard // the rules whose failures wait for the end of the tick
	switchedOff []*guard
}

// A faultHistory is what the log remembers about one rule.
type faultHistory struct {
	batched      error // the first of this tick's failures, for a rule whose faults are batched
	batchedCount int
	logged       map[string]bool
	unlogged     int // how often the rule has failed since its last line in the log
	quietUntil   uint64
}

// A tracedError is an error with a stack trace, such as a script's error or a panic.
type tracedError interface {
	error
	Stack() string
}

// A countedError stands for several failures, and describes the first of them. For example, the `each` function
// of a Lua system may fail for many entities.
type countedError interface {
	error
	Count() int
}

// Watch makes the log call hear for every fault, including those that it leaves out of Config.Logger.
func (l *FaultLog) Watch(hear func(Fault)) { l.watcher = hear }

// Distinct returns a Fault for each of the first eight distinct errors of each rule, in the
// order in which they happened. A reload empties the list.
func (l *FaultLog) Distinct() []error { return slices.Clone(l.distinct) }

// SwitchedOff names the rules that three overruns in a row have switched off, such as
// `system "think"`. A reload switches them on again.
func (l *FaultLog) SwitchedOff() (rules []string) {
	for _, g := range l.switchedOff {
		rules = append(rules, g.name)
	}
	return rules
}

// add reports a rule's failure at once. If batch is set, it only counts the failure, and the end of the tick
// reports the rule's first such failure along with the count.
func (l *FaultLog) add(g *guard, err error, batch bool) {
	if l.first == nil {
		l.first = fmt.Errorf("%s: %w", g.name, err)
	}
	if batch {
		if g.batched == nil {
			g.batched, l.batching = err, append(l.batching, g)
		}
		g.batchedCount++
	} else if counted, is := errors.AsType[countedError](err); is {
		l.report(g, err, counted.Count())
	} else {
		l.report(g, err, 1)
	}
}

// finish reports the batched failures, and returns the first failure since its last call.
func (l *FaultLog) finish() (first error) {
	for _, g := range l.batching {
		l.report(g, g.batched, g.batchedCount)
		g.batched, g.batchedCount = nil, 0
	}
	first, l.first, l.batching = l.first, nil, l.batching[:0]
	return first
}

func (l *FaultLog) report(g *guard, err error, count int) {
	f := Fault{Rule: g.name, Tick: l.clock.now.Number, Count: count, Message: err.Error()}
	if len(f.Message) > maxMessageBytes {
		f.Message = strings.ToValidUTF8(f.Message[:maxMessageBytes], "") + "…"
	}
	if traced, is := errors.AsType[tracedError](err); is {
		f.Traceback = traced.Stack()
	}
	if l.watcher != nil {
		l.watcher(f)
	}
	isNew := !g.logged[f.Message]
	if isNew && len(g.logged) < maxLoggedErrors {
		if g.logged == nil {
			g.logged = map[string]bool{}
		}
		g.logged[f.Message], l.distinct = true, append(l.distinct, f)
	} else if f.Tick < g.quietUntil {
		g.unlogged += count
		return
	}
	if isNew {
		attributes := []any{"rule", f.Rule, "tick", f.Tick, "error", f.Message, "count", count}
		if f.Traceback != "" {
			attributes = append(attributes, "traceback", f.Traceback)
		}
		l.logger.Error("a rule failed", attributes...)
	} else {
		g.unlogged += count
	}
	if g.unlogged > 0 {
		l.logger.Warn("a rule has failed more often than the log shows", "rule", f.Rule, "tick", f.Tick, "count", g.unlogged)
	}
	g.unlogged, g.quietUntil = 0, f.Tick+l.clock.ticksIn(quietSeconds)
}

func (l *FaultLog) switchOff(g *guard) {
	l.switchedOff = append(l.switchedOff, g)
	l.logger.Error("switched off after three overruns in a row", "rule", g.name, "tick", l.clock.now.Number)
}

// reset switches the rules that overran back on, and empties the list of distinct errors. A reload calls it.
func (l *FaultLog) reset() {
	for _, g := range l.switchedOff {
		g.overruns = 0
	}
	l.switchedOff, l.distinct = nil, nil
}
