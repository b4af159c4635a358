package wasmbuild

import (
	"encoding/binary"
	"errors"
	"slices"
)

// These are from the binary format of WebAssembly.
const (
	headerBytes    = 8
	dataSection    = 11
	opConst, opEnd = 0x41, 0x0b // i32.const, and the end of an expression
)

var errLayout = errors.New("the go command has written a wasm file of an unknown layout")

// joinData returns a module of Go's linker with its data in one segment. The linker leaves out each run of zeros, which
// makes 100,000 segments. Their addresses compress far worse than the zeros would.
func joinData(wasm []byte) ([]byte, error) {
	r := moduleReader{rest: wasm}
	joined := slices.Clone(r.take(headerBytes))
	for len(r.rest) > 0 && r.err == nil {
		kind := r.take(1)[0]
		content := r.take(r.number())
		if kind == dataSection && r.err == nil {
			content, r.err = joinSegments(content)
		}
		joined = append(binary.AppendUvarint(append(joined, kind), uint64(len(content))), content...)
	}
	return joined, r.err
}

// joinSegments returns a data section with one segment, which starts at address 0.
func joinSegments(section []byte) ([]byte, error) {
	r := moduleReader{rest: section}
	var memory []byte
	for range r.number() {
		// The address is signed, but a positive one reads the same as an unsigned number.
		start, address, end := r.take(2), r.number(), r.take(1)
		data := r.take(r.number())
		if r.err != nil || start[0] != 0 || start[1] != opConst || end[0] != opEnd {
			return nil, errLayout
		}
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...) // The segments come in any order.
		copy(memory[address:], data)
	}
	return append(binary.AppendUvarint([]byte{1, 0, opConst, 0, opEnd}, uint64(len(memory))), memory...), r.err
}

// A moduleReader reads the parts of a module. After an error it returns zeros.
type moduleReader struct {
	rest []byte
	err  error
}

func (r *moduleReader) take(n int) (taken []byte) {
	if n > len(r.rest) {
		r.err = errLayout
		return make([]byte, headerBytes)
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *moduleReader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n >= 1<<31 {
		r.err = errLayout
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}
