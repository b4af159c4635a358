package stdlib

import (
	"math"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// Binary layouts are those of a little-endian 64-bit machine, wherever the script runs.
const (
	wordBytes       = 8
	maxIntegerBytes = 16
)

// A layout reads the format string of string.pack, a field at a time.
type layout struct {
	c         call
	rest      string
	bigEndian bool
	maxAlign  int
}

type field struct {
	kind    fieldKind
	size    int // in bytes; for a string with a length prefix, the size of the prefix
	padding int // the bytes of padding before the field
}

type fieldKind uint8

const (
	signedField fieldKind = iota
	unsignedField
	floatField
	fixedText
	countedText
	terminatedText
	// The rest hold no value.
	paddingByte
	alignment
	setting
)

func (f field) holdsValue() bool { return f.kind < paddingByte }

func (c call) layout() layout { return layout{c: c, rest: c.text(1), maxAlign: 1} }

// more reports whether there is another field. As in C, the format ends at a zero byte.
func (l *layout) more() bool { return l.rest != "" && l.rest[0] != 0 }

// next reads the next field of the format. The argument offset is the position in the data, which decides the
// padding.
func (l *layout) next(offset int) field {
	f := l.option()
	align := f.size
	if f.kind == alignment {
		var model field
		if l.more() {
			model = l.option()
		}
		l.c.require(model.size > 0 && model.kind != fixedText, 1, "invalid next option for option 'X'")
		align = model.size
	}
	if align = min(align, l.maxAlign); align > 1 && f.kind != fixedText {
		l.c.require(align&(align-1) == 0, 1, "format asks for alignment not power of 2")
		f.padding = -offset & (align - 1)
	}
	return f
}

var optionFields = map[byte]field{
	'b': {kind: signedField, size: 1}, 'B': {kind: unsignedField, size: 1},
	'h': {kind: signedField, size: 2}, 'H': {kind: unsignedField, size: 2},
	'l': {kind: signedField, size: wordBytes}, 'L': {kind: unsignedField, size: wordBytes},
	'j': {kind: signedField, size: wordBytes}, 'J': {kind: unsignedField, size: wordBytes},
	'T': {kind: unsignedField, size: wordBytes},
	'f': {kind: floatField, size: 4}, 'd': {kind: floatField, size: 8}, 'n': {kind: floatField, size: 8},
	'z': {kind: terminatedText}, 'x': {kind: paddingByte, size: 1}, 'X': {kind: alignment}, ' ': {kind: setting},
}

func (l *layout) option() field {
	l.c.charge(2)
	letter := l.rest[0]
	l.rest = l.rest[1:]
	switch letter {
	case 'i':
		return field{kind: signedField, size: l.integerSize(4)}
	case 'I':
		return field{kind: unsignedField, size: l.integerSize(4)}
	case 's':
		return field{kind: countedText, size: l.integerSize(wordBytes)}
	case 'c':
		size := l.count(-1)
		if size < 0 {
			l.c.fail("missing size for format option 'c'")
		}
		return field{kind: fixedText, size: size}
	case '<', '>', '=':
		l.bigEndian = letter == '>'
		return field{kind: setting}
	case '!':
		l.maxAlign = l.integerSize(wordBytes)
		return field{kind: setting}
	}
	f, known := optionFields[letter]
	if !known {
		l.c.fail("invalid format option '%s'", []byte{letter})
	}
	return f
}

func (l *layout) count(fallback int) int {
	count, digits := 0, 0
	for ; digits < len(l.rest) && numeric.IsDigit(l.rest[digits]) && count <= (math.MaxInt32-9)/10; digits++ {
		l.c.scanning(digits)
		count = 10*count + int(l.rest[digits]-'0')
	}
	if l.rest = l.rest[digits:]; digits == 0 {
		return fallback
	}
	return count
}

func (l *layout) integerSize(fallback int) int {
	size := l.count(fallback)
	if size < 1 || size > maxIntegerBytes {
		l.c.fail("integral size (%d) out of limits [1,%d]", size, maxIntegerBytes)
	}
	return size
}

// significance returns which byte of a number, counted from the lowest, is at offset i of its field.
func (l *layout) significance(i, size int) int {
	if l.bigEndian {
		return size - 1 - i
	}
	return i
}
