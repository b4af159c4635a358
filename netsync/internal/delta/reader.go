package delta

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/tickwire/tickwire/internal/wire"
)

// windowBits is how many bits of a window are sure to be valid.
const windowBits = 57

// Reader reads the body of a section. Past the end it reads zeros. Err reports that, and any other
// fault in the body.
type Reader struct {
	stream   []byte
	position uint // in bits
	text     []byte
	err      error

	symbols, escapes, absent []uint32
	escaped                  []Cell
}

// Start makes the reader read a new body.
func (r *Reader) Start(body []byte) {
	r.stream, r.text, r.position, r.err = nil, nil, 0, nil
	size, n := binary.Uvarint(body)
	if n <= 0 || size > uint64(len(body)-n) {
		r.Fail("its text is cut short")
		return
	}
	r.text, r.stream = body[n:n+int(size)], body[n+int(size):]
}

// Fail records that the body is malformed. Only the first error is kept.
func (r *Reader) Fail(format string, args ...any) {
	if r.Err() == nil {
		r.err = fmt.Errorf("%w: in a section, %s", wire.ErrMalformed, fmt.Sprintf(format, args...))
	}
}

// Err returns the first error so far.
func (r *Reader) Err() error {
	if r.err == nil && r.position > 8*uint(len(r.stream)) {
		r.err = fmt.Errorf("%w: a section is cut short", wire.ErrMalformed)
	}
	return r.err
}

// Finish returns the first error. Data that was left unread is an error too.
func (r *Reader) Finish() error {
	if len(r.text) > 0 || (r.position+7)/8 < uint(len(r.stream)) {
		r.Fail("data is left over")
	}
	return r.Err()
}

// remaining returns the number of bits that have not been read.
func (r *Reader) remaining() int { return max(8*len(r.stream)-int(r.position), 0) }

// window returns the next bits, left-aligned, without moving on.
func (r *Reader) window() uint64 {
	var last [8]byte
	at := r.stream[min(r.position/8, uint(len(r.stream))):]
	if len(at) < 8 {
		copy(last[:], at)
		at = last[:]
	}
	return binary.BigEndian.Uint64(at) << (r.position % 8)
}

// Bits reads n bits, at most 32.
func (r *Reader) Bits(n uint) uint64 {
	v := r.window() >> (64 - n)
	r.position += n
	return v
}

// Flag reads one bit.
func (r *Reader) Flag() bool { return r.Bits(1) != 0 }

func (r *Reader) wide(n uint) uint64 {
	if n > 32 {
		return r.Bits(n-32)<<32 | r.Bits(32)
	}
	return r.Bits(n)
}

func (r *Reader) golomb(k uint) uint32 {
	zeros := uint(bits.LeadingZeros64(r.window()))
	if r.position += zeros; zeros+k > 32 {
		r.Fail("a code is too long")
		return 0
	}
	return uint32(r.wide(zeros+k+1) - 1<<k)
}

// Number reads what Writer.Number wrote.
func (r *Reader) Number() uint64 {
	length := uint(r.golomb(0))
	if length > 64 {
		r.Fail("a number is too long")
		return 0
	}
	if length <= 1 {
		return uint64(length)
	}
	return 1<<(length-1) | r.wide(length-1)
}

// Count reads a number that may not exceed limit. After an error it returns 0.
func (r *Reader) Count(limit int) int {
	n := r.Number()
	if n > uint64(max(limit, 0)) {
		r.Fail("a count of %d is above its limit of %d", n, limit)
	}
	if r.Err() != nil {
		return 0
	}
	return int(n)
}

// Items reads how many things follow, each of at least one bit.
func (r *Reader) Items() int { return r.Count(r.remaining()) }

// Text reads a string.
func (r *Reader) Text() string {
	n := r.Count(len(r.text))
	text := string(r.text[:n])
	r.text = r.text[n:]
	return text
}
