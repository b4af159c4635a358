package syntax

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// bracketLevel counts the equals signs of an opening long bracket, if one is next.
func (l *lexer) bracketLevel() (level int, ok bool) {
	if l.peek(0) != '[' {
		return 0, false
	}
	for l.peek(1+level) == '=' {
		level++
	}
	return level, l.peek(1+level) == '['
}

// bracketed reads a long string or comment.
func (l *lexer) bracketed(what string) string {
	level, ok := l.bracketLevel()
	if l.pos += 1 + level; !ok {
		l.fail("invalid long string delimiter")
	}
	l.pos++
	first, closing := l.line, "]"+strings.Repeat("=", level)+"]"
	l.newline()
	var text []byte
	for !strings.HasPrefix(l.source[l.pos:], closing) {
		switch {
		case l.ended():
			failAt(l.line, "unfinished long %s (starting at line %d) near %s", what, first, endToken)
		case l.newline():
			text = append(text, '\n')
		default:
			text = append(text, l.peek(0))
			l.pos++
		}
	}
	l.pos += len(closing)
	return string(text)
}

func (l *lexer) quoted() string {
	var text []byte
	delimiter := l.peek(0)
	for l.pos++; l.peek(0) != delimiter; {
		switch c := l.peek(0); {
		case l.ended():
			failAt(l.line, "unfinished string near %s", endToken)
		case isNewline(c):
			l.fail("unfinished string")
		case c == '\\':
			l.pos++
			text = l.appendEscape(text)
		default:
			text = append(text, c)
			l.pos++
		}
	}
	l.pos++
	return string(text)
}

func (l *lexer) appendEscape(text []byte) []byte {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	c := l.peek(0)
	switch {
	case l.ended():
		return text
	case l.newline():
		return append(text, '\n')
	case numeric.IsDigit(c):
		return append(text, l.decimalEscape())
	}
	l.pos++
	switch c {
	case 'x':
		return append(text, byte(l.hexDigit()<<4|l.hexDigit()))
	case 'u':
		return AppendUTF8(text, l.codePoint())
	case 'z':
		l.skipSpaces()
		return text
	}
	i := strings.IndexByte(letters, c)
	if i < 0 {
		l.fail("invalid escape sequence")
	}
	return append(text, meanings[i])
}

// pass moves on by one byte, and then fails with the message if the argument right is false.
func (l *lexer) pass(right bool, message string) {
	if l.pos = min(l.pos+1, len(l.source)); !right {
		l.fail(message)
	}
}

func (l *lexer) hexDigit() int {
	digit := numeric.DigitValue(l.peek(0), 16)
	l.pass(digit >= 0, "hexadecimal digit expected")
	return digit
}

func (l *lexer) decimalEscape() byte {
	value := 0
	for end := l.pos + 3; l.pos < end && numeric.IsDigit(l.peek(0)); l.pos++ {
		value = value*10 + int(l.peek(0)-'0')
	}
	if value > 0xff {
		l.pass(false, "decimal escape too large")
	}
	return byte(value)
}

func (l *lexer) codePoint() int {
	l.pass(l.peek(0) == '{', "missing '{'")
	point := l.hexDigit()
	for numeric.DigitValue(l.peek(0), 16) >= 0 {
		if point >= 1<<27 {
			l.pass(false, "UTF-8 value too large")
		}
		point = point<<4 | l.hexDigit()
	}
	l.pass(l.peek(0) == '}', "missing '}'")
	return point
}

// AppendUTF8 appends a code point in Lua's UTF-8, which unlike Go's also encodes surrogates
// and everything else below 2^31.
func AppendUTF8(text []byte, point int) []byte {
	if point < 0x80 {
		return append(text, byte(point))
	}
	start, room := len(text), 0x3f // what the leading byte can hold
	for ; point > room; point, room = point>>6, room>>1 {
		text = append(text, 0x80|byte(point&0x3f))
	}
	text = append(text, byte(^room<<1|point))
	slices.Reverse(text[start:])
	return text
}
