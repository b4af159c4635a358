package delta

// A section's body is the varint length of its text, the text, and a stream of
// bits, most significant first. Strings keep their bytes in the text, where lz4
// can find them.

import (
	"encoding/binary"
	"math/bits"
)

// Writer builds the body of a section. The zero value is ready.
type Writer struct {
	stream  []byte
	pending uint64 // its lowest bits are those not yet in stream
	count   uint   // the number of pending bits, fewer than 32 between calls
	text    []byte

	symbols, gaps, escapes, absent []uint32
}

// Bits writes the n lowest bits of v, whose other bits must be 0. n is at most 32.
func (w *Writer) Bits(v uint64, n uint) {
	w.pending = w.pending<<(n&63) | v
	if w.count += n; w.count >= 32 {
		w.count -= 32
		w.stream = binary.BigEndian.AppendUint32(w.stream, uint32(w.pending>>(w.count&63)))
	}
}

// flushBytes leaves fewer than 8 bits pending.
func (w *Writer) flushBytes() {
	for w.count >= 8 {
		w.count -= 8
		w.stream = append(w.stream, byte(w.pending>>w.count))
	}
}

// Flag writes one bit, and returns it.
func (w *Writer) Flag(set bool) bool {
	if set {
		w.Bits(1, 1)
	} else {
		w.Bits(0, 1)
	}
	return set
}

// wide is like Bits for up to 64 bits, and ignores the higher bits of v.
func (w *Writer) wide(v uint64, n uint) {
	if n > 32 {
		w.Bits(v>>32&(1<<(n-32)-1), n-32)
		n = 32
	}
	w.Bits(v&(1<<n-1), n)
}

// golomb writes v in the exponential Golomb code of order k.
func (w *Writer) golomb(v uint32, k uint) {
	x := uint64(v) + 1<<k
	length := uint(bits.Len64(x))
	if size := 2*length - k - 1; size <= 32 {
		w.Bits(x, size)
		return
	}
	w.wide(0, length-k-1)
	w.wide(x, length)
}

// Number writes any number, in fewer bits the smaller it is: first its length in bits, and then its
// bits after the leading 1.
func (w *Writer) Number(v uint64) {
	length := uint(bits.Len64(v))
	w.golomb(uint32(length), 0)
	if length > 1 {
		w.wide(v, length-1)
	}
}

// Count writes a number that is not negative.
func (w *Writer) Count(n int) { w.Number(uint64(n)) }

// Text writes a string.
func (w *Writer) Text(text string) {
	w.Count(len(text))
	w.text = append(w.text, text...)
}

// HasText reports whether the body so far holds the bytes of a string.
func (w *Writer) HasText() bool { return len(w.text) > 0 }

// BitLen returns the size of the body so far, its text included.
func (w *Writer) BitLen() int { return 8*(len(w.stream)+len(w.text)) + int(w.count) }

// Finish appends the body to dst, and makes the writer ready for another.
func (w *Writer) Finish(dst []byte) []byte {
	tail := int(w.count+7) / 8
	end := len(w.stream) + tail
	w.Bits(0, 32-w.count)
	dst = append(append(binary.AppendUvarint(dst, uint64(len(w.text))), w.text...), w.stream[:end]...)
	w.Discard()
	return dst
}

// Discard drops the body so far.
func (w *Writer) Discard() { w.stream, w.text, w.count = w.stream[:0], w.text[:0], 0 }

// Zigzag maps a signed number to an unsigned number, so that numbers near zero stay small.
func Zigzag(n int32) uint32 { return uint32(n<<1 ^ n>>31) }

// Unzigzag is the reverse of Zigzag.
func Unzigzag(n uint32) int32 { return int32(n>>1) ^ -int32(n&1) }
