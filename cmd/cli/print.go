package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"text/tabwriter"
)

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(printableJSON{w})
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// logger returns a logger that writes to standard error. The logger itself quotes any text with unsafe characters.
func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.stderr, nil)) }

// printLine writes one line to standard error. It is safe for text from scripts and players.
func (a *app) printLine(line string) { fmt.Fprintln(a.stderr, printable(line)) }

func (a *app) printWarnings(warnings []string) {
	for _, warning := range warnings {
		a.printLine("warning: " + warning)
	}
}

// printError prints each of the errors that err joins, with its traceback. Further lines are
// indented, so that they cannot be mistaken for separate messages.
func (a *app) printError(err error) {
	for _, err := range flatten(err) {
		text := "error: " + err.Error()
		if errors.Is(err, context.Canceled) {
			text = strings.Replace(text, context.Canceled.Error(), "interrupted", 1)
		}
		if traced, ok := errors.AsType[tracedError](err); ok && traced.Stack() != "" {
			text += "\ntraceback:\n" + traced.Stack()
		}
		indent := ""
		for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
			a.printLine(indent + line)
			indent = "  "
		}
	}
}

type tracedError interface {
	error
	Stack() string
}

// flatten splits an error from errors.Join into its parts. An error that wraps several others
// but has its own message is not split.
func flatten(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || err.Error() != fmt.Sprint(errors.Join(joined.Unwrap()...)) {
		return []error{err}
	}
	for _, part := range joined.Unwrap() {
		all = append(all, flatten(part)...)
	}
	return all
}

// counted joins a number and a noun, as in "1 tick" or "2 ticks".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
