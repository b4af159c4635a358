package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// terminal lets several rooms write whole lines to one stream.
type terminal struct {
	mu sync.Mutex
	w  io.Writer
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.w.Write(p)
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// printable escapes what could move the cursor, start a line or reorder text. Tabs
// stay, because Lua's print puts them between values.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		piece := text[:size]
		invalid := r == utf8.RuneError && size == 1
		if invalid || r != '\t' && isControl(r) {
			piece = strings.Trim(strconv.QuoteToASCII(piece), `"`)
		}
		out.WriteString(piece)
		text = text[size:]
	}
	return out.String()
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// printableJSON escapes the control characters that JSON allows in a string, which
// leaves its meaning as it is. Each write must hold whole characters.
type printableJSON struct{ w io.Writer }

func (p printableJSON) Write(text []byte) (int, error) {
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r > '~' && isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	if _, err := p.w.Write(out); err != nil {
		return 0, err
	}
	return len(text), nil
}

// printLine writes one line to standard error. It is safe for text from scripts and players.
func (a *app) printLine(line string) { fmt.Fprintln(a.stderr, printable(line)) }

func (a *app) printWarnings(warnings []string) {
	for _, warning := range warnings {
		a.printLine("warning: " + warning)
	}
}

// printError prints each of the errors that err joins, with its traceback. Further
// lines are indented, so that none can pass for a message of its own.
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

// flatten undoes errors.Join. An error that wraps several and has words of its own stays whole.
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

// counted returns "1 tick" or "2 ticks".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
