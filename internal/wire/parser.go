package wire

import (
	"errors"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// ErrMalformed is the cause of every error in parsing.
var ErrMalformed = errors.New("malformed frame")

// A parser reads the parts of a frame.
type parser struct {
	pack.Reader
	room uint64 // how many more bytes its blocks may unpack to
}

func parserOf(data []byte) *parser {
	return &parser{Reader: pack.Reader{Rest: data, Malformed: ErrMalformed}}
}

func newParser(frame []byte, want Type) *parser {
	p := parserOf(frame)
	p.expect(want) // apart, so that this is inlined and an acknowledgement allocates nothing
	return p
}

func (p *parser) expect(want Type) {
	if got := Type(p.Byte()); got != want {
		p.Fail("it has type %d where type %d is due", got, want)
	}
}

// bitIf returns a flag's bit, or 0.
func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}
