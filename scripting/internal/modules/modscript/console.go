package modscript

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// quietSteps is how many ticks or frames must pass before the same error or warning is printed again.
	quietSteps = 300
	// maxWarnings is how many recent errors and warnings are remembered in order to suppress repeats.
	maxWarnings = 32
)

// A console formats what a script prints, and its errors and warnings. It limits the
// rate of lines with a token bucket that is refilled in each step.
type console struct {
	module, file string
	write        func(line string)
	clock        *clock
	round        *round

	burst, perStep, lineBytes int
	tokens, dropped           int

	// Each of these is the first step in which a message may be repeated.
	droppedAt    uint64            // the notice of dropped lines
	suspensionAt uint64            // the warning of a suspension within a callback
	backlogAt    uint64            // the warning of a suspension between callbacks
	warnings     map[string]uint64 // any other warning, by its line
}

// newConsole returns a script's console. The limits are stricter on the server, because its lines are sent over
// the network.
func newConsole(config Config, clock *clock, round *round) console {
	c := console{module: config.Name, file: config.Chunk.Name(), write: config.Console, clock: clock, round: round}
	c.burst, c.perStep, c.lineBytes = 1000, 20, 16<<10
	if config.Side == api.Server {
		c.burst, c.perStep, c.lineBytes = 64, 1, 1<<10
	}
	c.tokens, c.warnings = c.burst, map[string]uint64{}
	return c
}

func (c *console) beginStep() {
	const noticeEvery = 30
	c.tokens = min(c.tokens+c.perStep, c.burst)
	if c.dropped > 0 && c.clock.step >= c.droppedAt {
		c.write(c.format("", 0, fmt.Sprintf("%d lines were dropped: the script prints too much", c.dropped)))
		c.dropped, c.droppedAt = 0, c.clock.step+noticeEvery
	}
}

func (c *console) print(text string) {
	if c.tokens <= 0 {
		c.dropped++
		return
	}
	c.tokens--
	c.write(c.formatHere(text))
}

// warn writes a formatted line, unless the same line was written recently. It may exceed the rate limit by a few
// lines, so that a script's own prints cannot crowd out an error.
func (c *console) warn(line string) {
	const overdraft = 8
	if c.clock.step < c.warnings[line] {
		return
	}
	if c.tokens <= -overdraft {
		c.dropped++
		return
	}
	if len(c.warnings) >= maxWarnings {
		clear(c.warnings)
	}
	c.tokens, c.warnings[line] = c.tokens-1, c.clock.step+quietSteps
	c.write(line)
}

// warnOfSuspension warns that the script has used up its budget. A suspension inside a callback has a line
// number, and a suspension between callbacks has none. The two warnings are throttled separately, so that the
// second does not hide the first, which shows where the time goes.
func (c *console) warnOfSuspension(budget Budget) {
	file, line := c.round.where()
	quietUntil, outcome := &c.suspensionAt, "; it goes on from here"
	if line == 0 {
		quietUntil, outcome = &c.backlogAt, " between two callbacks; the rest run"
	}
	if c.clock.step >= *quietUntil {
		*quietUntil = c.clock.step + quietSteps
		c.write(c.format(file, line, fmt.Sprintf("the script used up its budget of %s and was suspended%s in the next %s", budget, outcome, c.clock.stepName())))
	}
}

// formatHere is like format, with the file and line that the script has reached.
func (c *console) formatHere(text string) string {
	file, line := c.round.where()
	return c.format(file, line, text)
}

// format returns a console line. An empty file means the main script, and line 0 means no line.
func (c *console) format(file string, line int, text string) string {
	if len(text) > c.lineBytes {
		text = text[:c.lineBytes] + "..."
	}
	file = cmp.Or(file, c.file)
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return Printable(fmt.Sprintf("[%s] [%s]: %s", c.module, file, text))
}

// Printable replaces the control characters with which text could send commands to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A locatedError is a script's error, formatted as a console line.
type locatedError struct {
	line  string
	cause error
}

func (e locatedError) Error() string { return e.line }
func (e locatedError) Unwrap() error { return e.cause }

func (c *console) locate(err error) error {
	if e, ok := errors.AsType[*vm.Error](err); ok {
		return locatedError{c.format(e.File, e.Line, e.Message), err}
	}
	return locatedError{c.format("", 0, err.Error()), err}
}
