package stdlib

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func packedSize(c call) int {
	size := 0
	for l := c.layout(); l.more(); {
		f := l.next(size)
		c.require(f.kind != countedText && f.kind != terminatedText, 1, "variable-length format")
		c.require(size <= math.MaxInt32-f.padding-f.size, 1, "format result too large")
		size += f.padding + f.size
	}
	return c.result(lua.LNumber(size))
}

func packBinary(c call) int {
	c.text(1)
	c.L.Push(lua.LNil) // C Lua reports a missing value as a nil.
	c.args++
	out := buffer{c: c}
	for l, n := c.layout(), 1; l.more(); {
		f := l.next(out.built.Len())
		out.repeat(0, f.padding)
		if !f.holdsValue() {
			out.repeat(0, f.size)
			continue
		}
		if n++; f.kind < fixedText {
			l.packNumber(&out, f, n)
		} else {
			l.packText(&out, f, n)
		}
	}
	return c.result(out.value())
}

func (l *layout) packNumber(out *buffer, f field, n int) {
	c, spare := l.c, max(64-8*f.size, 0)
	switch {
	case f.kind == signedField:
		number := c.exactInteger(n)
		c.require(number<<spare>>spare == number, n, "integer overflow")
		l.addBits(out, uint64(number), f.size, number < 0)
	case f.kind == unsignedField:
		number := uint64(c.exactInteger(n))
		c.require(number<<spare>>spare == number, n, "unsigned overflow")
		l.addBits(out, number, f.size, false)
	case f.size == 4:
		l.addBits(out, uint64(math.Float32bits(float32(canonicalNaN(c.number(n))))), f.size, false)
	default:
		l.addBits(out, math.Float64bits(canonicalNaN(c.number(n))), f.size, false)
	}
}

// canonicalNaN hides the sign and payload of a NaN, which depend on the processor.
func canonicalNaN(x float64) float64 {
	if math.IsNaN(x) {
		return math.Float64frombits(0x7ff8 << 48)
	}
	return x
}

func (l *layout) packText(out *buffer, f field, n int) {
	c, text := l.c, l.c.text(n)
	zeros := 0
	switch f.kind {
	case fixedText:
		zeros = f.size - len(text)
		c.require(zeros >= 0, n, "string longer than given size")
	case countedText:
		c.require(uint64(len(text))>>(8*f.size) == 0, n, "string length does not fit in given size")
		l.addBits(out, uint64(len(text)), f.size, false)
	default:
		zeros = 1
		c.charge(len(text) / copiedPerOne)
		c.require(strings.IndexByte(text, 0) < 0, n, "string contains zeros")
	}
	out.add(text)
	out.repeat(0, zeros)
}

func (l *layout) addBits(out *buffer, bits uint64, size int, negative bool) {
	for i := range size {
		if place := l.significance(i, size); place >= wordBytes && negative {
			out.addByte(0xff)
		} else {
			out.addByte(byte(bits >> (8 * place)))
		}
	}
}

func unpackBinary(c call) int {
	l, data := c.layout(), c.text(2)
	at := startOffset(c.integerOr(3, 1), len(data))
	c.require(at <= len(data), 3, "initial position out of string")
	var values []lua.LValue
	for l.more() {
		f := l.next(at)
		c.require(f.padding+f.size <= len(data)-at, 2, "data string too short")
		at += f.padding
		if f.holdsValue() {
			c.allocate(slotBytes)
			value, extra := l.unpackField(f, data[at:at+f.size], data[at+f.size:])
			values, at = append(values, value), at+extra
		}
		at += f.size
	}
	c.reserve(uint64(len(values))+1, "too many results")
	return c.result(values...) + c.result(lua.LNumber(at+1))
}

// unpackField reads one field from its bytes in own. A string of variable length goes on into after, the rest of
// the data, and extra is how many of those bytes the field took.
func (l *layout) unpackField(f field, own, after string) (value lua.LValue, extra int) {
	c := l.c
	switch f.kind {
	case signedField, unsignedField:
		return c.exactNumber(l.readInteger(own, f.kind == signedField)), 0
	case floatField:
		bits := uint64(l.readInteger(own, false))
		if f.size == 4 {
			return lua.LNumber(math.Float32frombits(uint32(bits))), 0
		}
		return lua.LNumber(math.Float64frombits(bits)), 0
	case countedText:
		length := uint64(l.readInteger(own, false))
		c.require(length <= uint64(len(after)), 2, "data string too short")
		return c.copyOf(after[:length]), int(length)
	case terminatedText:
		length := c.index(after, "\x00", 0)
		c.require(length != noMatch, 2, "unfinished string for format 'z'")
		return c.copyOf(after[:length]), length + 1
	}
	return c.copyOf(own), 0
}

func (l *layout) readInteger(data string, signed bool) int64 {
	var number int64
	for place := range min(len(data), wordBytes) {
		number |= int64(data[l.significance(place, len(data))]) << (8 * place)
	}
	var filler byte
	if spare := max(64-8*len(data), 0); signed {
		number = number << spare >> spare
		filler = byte(number >> 63)
	}
	for place := wordBytes; place < len(data); place++ {
		if data[l.significance(place, len(data))] != filler {
			l.c.fail("%d-byte integer does not fit into Lua Integer", len(data))
		}
	}
	return number
}
