package jsonfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

func errorAt(name, text string, offset int, cause string) error {
	return fmt.Errorf("%s:%d: %s", name, 1+strings.Count(text[:offset], "\n"), cause)
}

// checkOutline refuses an empty text, and nesting that would exhaust the stack
// of the recursive parser.
func checkOutline(name, text string) error {
	depth, empty := 0, true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "//"):
			i = lastOf(text, i+2, "\n")
			continue
		case strings.HasPrefix(text[i:], "/*"):
			i = lastOf(text, i+2, "*/")
			continue
		case c <= ' ':
			continue
		case c == '"':
			i = closingQuote(text, i+1)
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if depth++; depth > MaxNesting {
				return errorAt(name, text, i, fmt.Sprintf("nested deeper than the limit of %d", MaxNesting))
			}
		}
		empty = false
	}
	if empty {
		return errorAt(name, text, 0, "there is no JSON here: it is empty or all comment; write {} for an empty object")
	}
	return nil
}

// lastOf returns the offset of the last byte of the next end, or len(text).
func lastOf(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end) - 1
	}
	return len(text)
}

func closingQuote(text string, i int) int {
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// explain rewords an error of hujson, which gives its position only as text.
func explain(name, text string, err error) error {
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	offset := 0
	for range line - 1 {
		offset = min(lastOf(text, offset, "\n")+1, len(text))
	}
	offset = min(offset+column-1, len(strings.TrimRight(text, " \t\r\n")))
	return errorAt(name, text, offset, cause(text[offset:], errors.Unwrap(err)))
}

// cause says what is wrong at the start of rest.
func cause(rest string, err error) string {
	r, _ := utf8.DecodeRuneInString(rest)
	said := err.Error()
	badLiteral := strings.HasPrefix(said, "invalid literal")
	switch {
	case strings.HasPrefix(said, "parsing comment"):
		return "this comment is not closed with */"
	case strings.HasPrefix(said, "parsing string"):
		return `the text ends inside a string; a closing " is missing`
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the text ends too early; a closing } or ] is missing"
	case strings.ContainsRune("“”„‘’«»", r):
		return fmt.Sprintf(`%c is a smart quote; use straight double quotes (")`, r)
	case r == '\'':
		return `single quotes are not JSON; use double quotes (")`
	case r == '#' || strings.HasPrefix(rest, "--"):
		return "a comment starts with //"
	case badLiteral && r == '"':
		return badString(rest)
	case badLiteral && unicode.IsLetter(r):
		return shorten(strings.TrimPrefix(said, "invalid literal: ")) + " needs double quotes; only true, false and null go without"
	case badLiteral:
		return shorten(strings.TrimPrefix(said, "invalid literal: ")) + " is not a JSON number; write it like 12, 0.5 or -1e3"
	case strings.Contains(said, "after object name"):
		return fmt.Sprintf("expected a colon after the key, got %q", r)
	case strings.Contains(said, "(expecting ','"):
		return fmt.Sprintf("unexpected %q; a comma or a closing bracket is missing before it", r)
	}
	return said
}

func badString(rest string) string {
	if strings.ContainsAny(rest[:closingQuote(rest, 1)], "\n\t") {
		return `this string is not closed on its line, or has a tab; write \n for a line break and \t for a tab`
	}
	return `this string has a bad escape or a control character; write \\ for a backslash`
}

// shorten keeps a huge value from making a huge message.
func shorten(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		return short + "..."
	}
	return text
}
