package stdlib

// Lua's UTF-8 is the original one, with up to six bytes and 31 bits, so Go's package does not fit.

import (
	"math"
	"math/bits"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

const invalidCode = "invalid UTF-8 code"

// firstOfSize is the lowest code that takes each number of bytes.
var firstOfSize = [...]uint32{2: 1 << 7, 3: 1 << 11, 4: 1 << 16, 5: 1 << 21, 6: 1 << 26}

func (l *Library) utf8Library(L *lua.LState) *lua.LTable {
	stepper := func(lax bool) lua.LValue {
		return L.NewFunction(l.bind(entry{"for iterator", func(c call) int { return nextCode(c, lax) }}))
	}
	strict, lax := stepper(false), stepper(true)
	library := l.fill(L, L.CreateTable(0, 6), []entry{
		{"char", fromCodes}, {"codepoint", codePoints}, {"len", countCodes}, {"offset", codeOffset},
		{"codes", func(c call) int {
			if lua.LVAsBool(c.arg(2)) {
				return c.result(lax, lua.LString(c.text(1)), lua.LNumber(0))
			}
			return c.result(strict, lua.LString(c.text(1)), lua.LNumber(0))
		}},
	})
	library.RawSetString("charpattern", lua.LString("[\x00-\x7F\xC2-\xFD][\x80-\xBF]*"))
	return library
}

func continues(text string, at int) bool { return at < len(text) && !utf8.RuneStart(text[at]) }

// decode reads one UTF-8 sequence, and returns a size of 0 if the sequence is invalid.
func decode(text string, at int, lax bool) (code uint32, size int) {
	size = bits.LeadingZeros8(^text[at])
	if size == 0 {
		return uint32(text[at]), 1
	}
	if size == 1 || size >= len(firstOfSize) {
		return 0, 0
	}
	code = uint32(text[at] & (0x7f >> size))
	for i := at + 1; i < at+size; i++ {
		if !continues(text, i) {
			return 0, 0
		}
		code = code<<6 | uint32(text[i]&0x3f)
	}
	if code < firstOfSize[size] || !lax && !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return code, size
}

func fromCodes(c call) int {
	out := buffer{c: c}
	c.charge(c.args)
	for n := 1; n <= c.args; n++ {
		code := c.integer(n)
		c.require(uint64(code) <= math.MaxInt32, n, "value out of range")
		out.add(string(syntax.AppendUTF8(make([]byte, 0, len(firstOfSize)), int(code))))
	}
	return c.result(out.value())
}

// position converts a position that may count from the end. A position before the start becomes 0.
func (c call) position(n int, fallback int64, text string) int64 {
	position := c.integerOr(n, fallback)
	if position < 0 {
		return max(position+int64(len(text))+1, 0)
	}
	return position
}

func codePoints(c call) int {
	text := c.text(1)
	first := c.position(2, 1, text)
	last, lax := c.position(3, first, text), lua.LVAsBool(c.arg(4))
	c.require(first >= 1, 2, "out of bounds")
	c.require(last <= int64(len(text)), 3, "out of bounds")
	if first > last {
		return 0
	}
	c.reserve(uint64(last-first+1), "string slice too long")
	for at := int(first - 1); at < int(last); {
		code, size := decode(text, at, lax)
		if size == 0 {
			c.fail(invalidCode)
		}
		c.L.Push(lua.LNumber(code))
		at += size
	}
	return c.L.GetTop() - c.args
}

func countCodes(c call) int {
	text := c.text(1)
	first, last, lax := c.position(2, 1, text), c.position(3, -1, text), lua.LVAsBool(c.arg(4))
	c.require(first >= 1 && first <= int64(len(text))+1, 2, "initial position out of bounds")
	c.require(last <= int64(len(text)), 3, "final position out of bounds")
	count := 0
	for at := int(first - 1); at < int(last); count++ {
		c.scanning(count)
		_, size := decode(text, at, lax)
		if size == 0 {
			return c.result(lua.LNil, lua.LNumber(at+1))
		}
		at += size
	}
	return c.result(lua.LNumber(count))
}

func codeOffset(c call) int {
	text, n := c.text(1), c.integer(2)
	start := int64(1)
	if n < 0 {
		start += int64(len(text))
	}
	start = c.position(3, start, text)
	c.require(start >= 1 && start <= int64(len(text))+1, 3, "position out of bounds")
	at, direction := int(start-1), -1
	switch {
	case n == 0 && at > 0 && continues(text, at):
		n = -1
	case n != 0 && continues(text, at):
		c.fail("initial position is a continuation byte")
	case n > 0:
		n, direction = n-1, 1
	}
	for scanned := 0; n != 0; scanned++ {
		c.scanning(scanned)
		if at += direction; at < 0 || at > len(text) {
			return c.result(lua.LNil)
		}
		if at == 0 || !continues(text, at) {
			n -= int64(direction)
		}
	}
	return c.result(lua.LNumber(at + 1))
}

// nextCode steps utf8.codes. A continuation byte that belongs to no character is an error.
func nextCode(c call, lax bool) int {
	text := c.text(1)
	previous, _ := c.toNumber(c.arg(2))
	if !(previous >= 0 && previous < float64(len(text))) {
		return 0
	}
	at := int(previous)
	for scanned := 0; at > 0 && continues(text, at); scanned++ {
		c.scanning(scanned)
		at++
	}
	if at == len(text) {
		return 0
	}
	code, size := decode(text, at, lax)
	if size == 0 || continues(text, at+size) {
		c.fail(invalidCode)
	}
	return c.result(lua.LNumber(at+1), lua.LNumber(code))
}
