package faultlog

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
)

// Fault is a failure of a game's code.
type Fault struct{ Message, Traceback string }

func (f *Fault) Error() string { return f.Message }

// Stack returns the calls that led to the fault, innermost first.
func (f *Fault) Stack() string { return f.Traceback }

// Log is the slog.Handler of one room. The zero value is empty.
type Log struct{ faults []error }

// Faults returns a *Fault for each failure of a rule so far.
func (l *Log) Faults() []error { return slices.Clone(l.faults) }

// Enabled accepts errors only.
func (l *Log) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }

// Handle keeps a record that has an error.
func (l *Log) Handle(_ context.Context, record slog.Record) error {
	text := map[string]string{}
	for attr := range record.Attrs {
		text[attr.Key] = attr.Value.String()
	}
	if cause, ok := text["error"]; ok {
		when := text["tick"]
		if count, ok := text["count"]; ok && count != "1" {
			when += ", " + count + " times"
		}
		l.faults = append(l.faults, &Fault{
			Message:   fmt.Sprintf("%s (%s, tick %s)", cause, text["rule"], when),
			Traceback: text["traceback"],
		})
	}
	return nil
}

// WithAttrs returns l: a fault's own record says all that is kept.
func (l *Log) WithAttrs([]slog.Attr) slog.Handler { return l }

// WithGroup returns l.
func (l *Log) WithGroup(string) slog.Handler { return l }
