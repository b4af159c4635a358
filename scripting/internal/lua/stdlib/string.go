package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

func (l *Library) stringLibrary(L *lua.LState) *lua.LTable {
	return l.fill(L, L.CreateTable(0, 16), []entry{
		{"byte", bytesOf},
		{"char", fromBytes},
		{"find", find},
		{"format", format},
		{"gmatch", gmatch},
		{"gsub", gsub},
		{"len", func(c call) int { return c.result(lua.LNumber(len(c.text(1)))) }},
		{"lower", mapBytes(func(text string, i int) byte { return toLower(text[i]) })},
		{"match", match},
		{"pack", packBinary},
		{"packsize", packedSize},
		{"rep", repeat},
		{"reverse", mapBytes(func(text string, i int) byte { return text[len(text)-1-i] })},
		{"sub", sub},
		{"unpack", unpackBinary},
		{"upper", mapBytes(func(text string, i int) byte { return toUpper(text[i]) })},
	})
}

// startOffset turns a script's first position into an offset, at most one past the end.
func startOffset(position int64, length int) int {
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 1)-1, int64(length)+1))
}

// endOffset turns a script's last position into the offset after it.
func endOffset(position int64, length int) int {
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 0), int64(length)))
}

func sub(c call) int {
	text := c.text(1)
	from, to := startOffset(c.integer(2), len(text)), endOffset(c.integerOr(3, -1), len(text))
	return c.result(c.substring(text, min(from, to), to))
}

func bytesOf(c call) int {
	text, first := c.text(1), c.integerOr(2, 1)
	from, to := startOffset(first, len(text)), endOffset(c.integerOr(3, first), len(text))
	count := max(to-from, 0)
	c.reserve(uint64(count), "string slice too long")
	for i := from; i < to; i++ {
		c.L.Push(lua.LNumber(text[i]))
	}
	return count
}

func fromBytes(c call) int {
	text := buffer{c: c}
	text.grow(int64(c.args))
	c.charge(c.args / 2)
	for n := 1; n <= c.args; n++ {
		code := c.integer(n)
		c.require(uint64(code) <= math.MaxUint8, n, "value out of range")
		text.addByte(byte(code))
	}
	return c.result(text.value())
}

// mapBytes returns a library function whose result is as long as its string argument, with each byte given by
// byteAt.
func mapBytes(byteAt func(text string, i int) byte) func(call) int {
	return func(c call) int {
		text, changed := c.text(1), buffer{c: c}
		changed.grow(int64(len(text)))
		for i := range len(text) {
			c.scanning(i)
			changed.built.WriteByte(byteAt(text, i))
		}
		return c.result(changed.value())
	}
}

func toLower(char byte) byte {
	if char >= 'A' && char <= 'Z' {
		return char + 'a' - 'A'
	}
	return char
}

func toUpper(char byte) byte {
	if char >= 'a' && char <= 'z' {
		return char - 'a' + 'A'
	}
	return char
}

func repeat(c call) int {
	text, count, separator := c.text(1), c.integer(2), c.textOr(3, "")
	period := int64(len(text)) + int64(len(separator))
	if count <= 0 || period == 0 {
		return c.result(lua.LString(""))
	}
	if period > math.MaxInt32/count {
		c.fail("resulting string too large")
	}
	size := int(period*count) - len(separator)
	repeated := buffer{c: c}
	repeated.grow(int64(size))
	repeated.add(text)
	if count > 1 {
		repeated.add(separator)
	}
	for done := repeated.built.Len(); done < size; done = repeated.built.Len() {
		repeated.add(repeated.built.String()[:min(done, size-done)])
	}
	return c.result(repeated.value())
}
