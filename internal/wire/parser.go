package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// ErrMalformed is the cause of every error in parsing.
var ErrMalformed = errors.New("malformed frame")

// A parser reads the parts of a frame. After its first error it returns zeros.
type parser struct {
	rest []byte
	err  error
	room uint64 // how many more bytes its blocks may unpack to
}

func newParser(frame []byte, want Type) *parser {
	p := &parser{rest: frame}
	p.expect(want) // apart, so that this is inlined and an acknowledgement allocates nothing
	return p
}

func (p *parser) expect(want Type) {
	if got := Type(p.byte()); got != want {
		p.fail("it has type %d where type %d is due", got, want)
	}
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
	p.rest = nil
}

// finish returns the parser's error, or one for bytes that are left over.
func (p *parser) finish() error {
	if len(p.rest) > 0 {
		p.fail("%d bytes are left over", len(p.rest))
	}
	return p.err
}

// take returns the next n bytes, or nil.
func (p *parser) take(n uint64) []byte {
	if n > uint64(len(p.rest)) {
		p.fail("it is cut short")
		return nil
	}
	taken := p.rest[:n:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) byte() byte {
	if b := p.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (p *parser) uint() uint64 {
	n, size := binary.Uvarint(p.rest)
	if size <= 0 {
		p.fail("a number is cut short or too long")
		return 0
	}
	p.rest = p.rest[size:]
	return n
}

// upTo reads a number that may not exceed limit.
func (p *parser) upTo(limit int, what string) int {
	n := p.uint()
	if n > uint64(limit) {
		p.fail("%s is %d, above the limit of %d", what, n, limit)
		return 0
	}
	return int(n)
}

// count reads how many items follow, each of at least one byte.
func (p *parser) count() int { return p.upTo(len(p.rest), "a count") }

func (p *parser) float() float64 {
	if b := p.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

func (p *parser) text() string { return string(p.take(p.uint())) }

func appendUint[N ~int | ~uint8 | ~uint32 | ~uint64](dst []byte, n N) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

func appendFloat(dst []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(x))
}

func appendText(dst []byte, text string) []byte { return append(appendUint(dst, len(text)), text...) }

// bitIf returns a flag's bit, or 0.
func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}
