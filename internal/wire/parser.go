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
	maxUnpacked uint64 // how many more bytes the frame's compressed blocks may unpack to
}

func parserOf(data []byte) *parser {
	return &parser{Reader: pack.Reader{Rest: data, Malformed: ErrMalformed}}
}

func newParser(frame []byte, want Type) *parser {
	p := parserOf(frame)
	p.expect(want) // The check is a separate function so that newParser is inlined, and parsing an Ack allocates nothing.
	return p
}

func (p *parser) expect(want Type) {
	if got := Type(p.Byte()); got != want {
		p.Fail("it has type %d where type %d is due", got, want)
	}
}

// bitIf returns bit if set is true, and otherwise 0.
func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}
