package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// stride is how many bytes a loop goes through between two charges.
const stride = 4096

// A buffer builds a string, and counts its memory before taking it.
type buffer struct {
	c     call
	built strings.Builder
	slot  int // its place on the Lua stack, once the buffer is large
}

// grow makes room for n more bytes. A large buffer is also kept on the stack, so that
// the host still counts it while a callback runs.
func (b *buffer) grow(n int64) {
	if n <= int64(b.built.Cap()-b.built.Len()) {
		return
	}
	b.c.allocate(n + 2*int64(b.built.Cap()))
	b.built.Grow(int(n))
	if b.built.Len() < stride {
		return
	}
	if b.slot == 0 {
		b.c.L.Push(lua.LNil)
		b.slot = b.c.L.GetTop()
	}
	b.c.L.Replace(b.slot, lua.LString(b.built.String()))
}

func (b *buffer) add(text string) {
	b.grow(int64(len(text)))
	b.built.WriteString(text)
}

func (b *buffer) addByte(char byte) {
	b.grow(1)
	b.built.WriteByte(char)
}

func (b *buffer) repeat(char byte, n int) {
	b.grow(int64(n))
	for i := range n {
		b.c.scanning(i)
		b.built.WriteByte(char)
	}
}

// value returns the built string. It copies the string if the buffer has much unused capacity.
func (b *buffer) value() lua.LString {
	if spare := b.built.Cap() - b.built.Len(); spare > 64+b.built.Len()/4 {
		return b.c.copyOf(b.built.String())
	}
	return lua.LString(b.built.String())
}

// scanning charges for a loop over bytes. The loop calls it once for each byte, with the count so far.
func (c call) scanning(count int) {
	const batch = 8 * scannedPerOne
	if count%batch == batch-1 {
		c.charge(batch / scannedPerOne)
	}
}

func (c call) copyOf(text string) lua.LString {
	const header = 16
	c.allocate(header + int64(len(text)))
	return lua.LString(strings.Clone(text))
}

// substring returns a copy of part of a text, since a slice would keep the whole text in memory.
func (c call) substring(text string, from, to int) lua.LString {
	if to-from == len(text) {
		return lua.LString(text)
	}
	return c.copyOf(text[from:to])
}
