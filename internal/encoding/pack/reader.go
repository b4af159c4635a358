package pack

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Reader reads what the Append functions wrote, and is safe on untrusted input. After its
// first error, every method returns a zero value.
type Reader struct {
	Rest      []byte // what is still to be read
	Malformed error  // the cause that each error wraps
	Err       error
}

// Fail stops the reading with an error. An earlier error is kept.
func (r *Reader) Fail(format string, args ...any) {
	if r.Err == nil {
		r.Err = fmt.Errorf("%w: %s", r.Malformed, fmt.Sprintf(format, args...))
	}
	r.Rest = nil
}

// Finish returns the reader's first error. Bytes that are left unread are an error too.
func (r *Reader) Finish() error {
	if len(r.Rest) > 0 {
		r.Fail("%d bytes are left over", len(r.Rest))
	}
	return r.Err
}

// Take returns the next n bytes. If fewer are left, the reader fails and Take returns nil.
func (r *Reader) Take(n uint64) []byte {
	if n > uint64(len(r.Rest)) {
		r.Fail("it is cut short")
		return nil
	}
	taken := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if b := r.Take(1); b != nil {
		return b[0]
	}
	return 0
}

// Bool reads a bool.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint(r.Rest)
	if size <= 0 {
		r.Fail("a number is cut short or too long")
		return 0
	}
	r.Rest = r.Rest[size:]
	return n
}

// UpTo reads a number that may not exceed limit.
func (r *Reader) UpTo(limit int, what string) int {
	n := r.Uint()
	if n > uint64(limit) {
		r.Fail("%s is %d, above the limit of %d", what, n, limit)
		return 0
	}
	return int(n)
}

// Count reads how many items follow, each of at least one byte.
func (r *Reader) Count() int { return r.UpTo(len(r.Rest), "a count") }

// Items is an iterator that reads a count, and then loops that many times or until an error.
func (r *Reader) Items(yield func() bool) {
	for n := r.Count(); n > 0 && r.Err == nil && yield(); {
		n--
	}
}

// Float reads a float.
func (r *Reader) Float() float64 {
	if b := r.Take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// Bytes reads a text without copying it.
func (r *Reader) Bytes() []byte { return r.Take(r.Uint()) }

// Text reads a text.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Texts reads what AppendTexts wrote.
func (r *Reader) Texts() (texts []string) {
	for range r.Items {
		texts = append(texts, r.Text())
	}
	return texts
}
