package modscript

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// quietSteps is how long the same error or warning is not repeated.
	quietSteps = 300
	// maxComplaints is how many of those are remembered.
	maxComplaints = 32
)

// A console limits lines with a bucket that fills by the step.
type console struct {
	burst, perStep, lineBytes int

	room, dropped int
	noticeAt      uint64            // the step from which dropped lines may be mentioned again
	suspensionAt  uint64            // likewise, a suspension within a callback
	backlogAt     uint64            // likewise, one between callbacks
	complaints    map[string]uint64 // likewise, a line
}

// newConsole is stricter on the server, whose lines cross the network.
func newConsole(side api.Side) console {
	c := console{burst: 1000, perStep: 20, lineBytes: 16 << 10}
	if side == api.Server {
		c = console{burst: 64, perStep: 1, lineBytes: 1 << 10}
	}
	c.room, c.complaints = c.burst, map[string]uint64{}
	return c
}

func (h *Half) refillConsole() {
	const noticeEvery = 30
	c := &h.console
	c.room = min(c.room+c.perStep, c.burst)
	if c.dropped > 0 && h.steps >= c.noticeAt {
		h.write(h.line("", 0, fmt.Sprintf("%d lines were dropped: the script prints too much", c.dropped)))
		c.dropped, c.noticeAt = 0, h.steps+noticeEvery
	}
}

func (h *Half) write(line string) {
	if h.config.Console != nil {
		h.config.Console(line)
	}
}

func (h *Half) print(text string) {
	if h.console.room <= 0 {
		h.console.dropped++
		return
	}
	h.console.room--
	h.write(h.lineHere(text))
}

// Warn tells the author something, with the script's line if one is running. The
// same warning is not repeated for some seconds.
func (h *Half) Warn(text string) { h.complain(h.lineHere(text)) }

// complain may overdraw the bucket, so that prints do not crowd out an error.
func (h *Half) complain(line string) {
	const overdraft = 8
	c := &h.console
	if h.steps < c.complaints[line] {
		return
	}
	if c.room <= -overdraft {
		c.dropped++
		return
	}
	if len(c.complaints) >= maxComplaints {
		clear(c.complaints)
	}
	c.room, c.complaints[line] = c.room-1, h.steps+quietSteps
	h.write(line)
}

// warnOfSuspension keeps its two warnings quiet separately, so that the one without a
// line does not hide the one that shows where the time goes.
func (h *Half) warnOfSuspension() {
	file, line := h.where()
	quietUntil, outcome := &h.console.suspensionAt, "; it goes on from here"
	if line == 0 {
		quietUntil, outcome = &h.console.backlogAt, " between two callbacks; the rest run"
	}
	if h.steps < *quietUntil {
		return
	}
	*quietUntil = h.steps + quietSteps
	limit := fmt.Sprintf("%d instructions", h.meter.Instructions)
	if h.meter.Time > 0 {
		limit = h.meter.Time.String()
	}
	h.write(h.line(file, line, fmt.Sprintf("the script used up its budget of %s and was suspended%s in the next %s", limit, outcome, h.stepName())))
}

// where returns the place that the script has reached, or "", 0 between callbacks.
func (h *Half) where() (file string, line int) {
	if h.round.thread == nil {
		return "", 0
	}
	return vm.Where(h.round.thread)
}

func (h *Half) lineHere(text string) string {
	file, line := h.where()
	return h.line(file, line, text)
}

// line keeps a script's text from steering a terminal.
func (h *Half) line(file string, line int, text string) string {
	if len(text) > h.console.lineBytes {
		text = text[:h.console.lineBytes] + "..."
	}
	if file == "" {
		file = h.config.Chunk.Name()
	}
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf("[%s] [%s]: %s", h.config.Name, file, text))
}

// A failure is a script's error, worded as a line of the console.
type failure struct {
	line  string
	cause error
}

func (f failure) Error() string { return f.line }
func (f failure) Unwrap() error { return f.cause }

func (h *Half) locate(err error) error {
	if e, ok := errors.AsType[*vm.Error](err); ok {
		return failure{h.line(e.File, e.Line, e.Message), err}
	}
	return failure{h.line("", 0, err.Error()), err}
}
