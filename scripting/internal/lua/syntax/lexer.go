package syntax

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// These are the kinds of token other than keywords and symbols, whose kind is their own text.
const (
	endToken    = "<eof>"
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
)

type token struct {
	kind   string
	raw    string // as the source has it
	text   string // a string's value
	number float64
	line   int // where it ends
}

func wordSet(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	keywords    = wordSet("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")
	longSymbols = wordSet("... .. == ~= <= >= << >> // ::")
)

// A lexer is a position in a source, so a copy of it can look ahead.
type lexer struct {
	source     string
	start, pos int // of the token being read
	line       int
}

func newLexer(source string) lexer {
	l := lexer{source: source, line: 1}
	if l.peek(0) == '#' {
		l.skipLine()
	}
	return l
}

func (l *lexer) ended() bool { return l.pos >= len(l.source) }

// peek returns the byte that far ahead, or 0 past the end of the source.
func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead >= len(l.source) {
		return 0
	}
	return l.source[l.pos+ahead]
}

func (l *lexer) scan() token {
	l.skipBlanks()
	l.start = l.pos
	var t token
	switch c := l.peek(0); {
	case l.ended():
		t.kind = endToken
	case isLetter(c):
		t.kind = l.word()
	case numeric.IsDigit(c), c == '.' && numeric.IsDigit(l.peek(1)):
		t.kind, t.number = numberToken, l.numeral()
	case c == '"', c == '\'':
		t.kind, t.text = stringToken, l.quoted()
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		t.kind, t.text = stringToken, l.bracketed("string")
	default:
		t.kind = l.symbol()
	}
	t.raw, t.line = l.source[l.start:l.pos], l.line
	return t
}

func (l *lexer) skipBlanks() {
	for l.skipSpaces(); l.peek(0) == '-' && l.peek(1) == '-'; l.skipSpaces() {
		l.pos += 2
		if _, long := l.bracketLevel(); long {
			l.bracketed("comment")
		} else {
			l.skipLine()
		}
	}
}

func (l *lexer) skipSpaces() {
	for strings.IndexByte(numeric.Spaces, l.peek(0)) >= 0 {
		if !l.newline() {
			l.pos++
		}
	}
}

func (l *lexer) skipLine() {
	for !l.ended() && !isNewline(l.peek(0)) {
		l.pos++
	}
}

// newline skips a line break, and reports whether there was one. A line break is LF, CR, or the two in
// either order.
func (l *lexer) newline() bool {
	first := l.peek(0)
	if !isNewline(first) {
		return false
	}
	if l.pos++; isNewline(l.peek(0)) && l.peek(0) != first {
		l.pos++
	}
	l.line++
	return true
}

func (l *lexer) word() string {
	for isLetter(l.peek(0)) || numeric.IsDigit(l.peek(0)) {
		l.pos++
	}
	if word := l.source[l.start:l.pos]; keywords[word] {
		return word
	}
	return nameToken
}

// numeral reads everything that might belong to a number, so that "3x" is reported as one mistake.
func (l *lexer) numeral() float64 {
	exponent := byte('e')
	if l.peek(0) == '0' && l.peek(1)|0x20 == 'x' {
		exponent = 'p'
		l.pos += 2
	}
	for c := l.peek(0); numeric.DigitValue(c, 16) >= 0 || c == '.' || c|0x20 == exponent; c = l.peek(0) {
		if l.pos++; c|0x20 == exponent && (l.peek(0) == '+' || l.peek(0) == '-') {
			l.pos++
		}
	}
	if isLetter(l.peek(0)) {
		l.pos++
	}
	number, ok := numeric.Parse(l.source[l.start:l.pos])
	if !ok {
		l.fail("malformed number")
	}
	return number
}

func (l *lexer) symbol() string {
	size := min(3, len(l.source)-l.pos)
	for size > 1 && !longSymbols[l.source[l.pos:l.pos+size]] {
		size--
	}
	l.pos += size
	return l.source[l.start:l.pos]
}

// fail reports a mistake in the token that has been read so far.
func (l *lexer) fail(message string) {
	failAt(l.line, "%s near %s", message, quote(l.source[l.start:l.pos]))
}

// quote formats a token for an error message, on one short line. Only the end of the source has empty
// text.
func quote(raw string) string {
	const most = 60
	if raw == "" {
		return endToken
	}
	var shown strings.Builder
	for _, c := range []byte(raw[:min(len(raw), most)]) {
		if c < ' ' || c == 0x7f || c > 0x7f && len(raw) == 1 {
			fmt.Fprintf(&shown, `<\%d>`, c)
		} else {
			shown.WriteByte(c)
		}
	}
	if len(raw) > most {
		shown.WriteString("...")
	}
	return "'" + strings.ToValidUTF8(shown.String(), "?") + "'"
}

func isLetter(c byte) bool  { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }
