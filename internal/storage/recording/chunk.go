package recording

// A chunk is a head of four 32-bit numbers, little-endian, and a body:
//
//	stored     the body's length
//	original   its length once unpacked if it is an lz4 block, or else 0
//	body sum   the body's CRC-32C, continuing from the previous chunk's
//	head sum   the CRC-32C of the three numbers before
//
// The head's own sum lets a reader tell a damaged length apart from a truncated file. Chaining the bodies' sums
// reveals a chunk that is missing or out of place.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/pierrec/lz4/v4"
)

const (
	headSize     = 16
	maxChunk     = 1 << 30
	maxExpansion = 255 // no lz4 block unpacks to more than this many times its size
)

var (
	// ErrCut says that a recording stops without its end. Everything before the cut is valid.
	ErrCut = errors.New("the recording is cut short")
	// ErrDamaged is the cause when a recording's bytes are not those that were written.
	ErrDamaged = errors.New("the recording is damaged")
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	// Rooms share compressors, since each has a table of 128 KiB.
	compressors = sync.Pool{New: func() any { return new(lz4.Compressor) }}
)

type chunkWriter struct {
	w   io.Writer
	sum uint32
}

func (c *chunkWriter) write(data []byte) error {
	if len(data) > maxChunk {
		return fmt.Errorf("%d bytes at once are above the limit of %d", len(data), maxChunk)
	}
	chunk := make([]byte, headSize+len(data))
	body, original := chunk[headSize:], 0
	if n := compress(body, data); n > 0 && n < len(data) {
		body, original = body[:n], len(data)
	} else {
		copy(body, data)
	}
	c.sum = crc32.Update(c.sum, castagnoli, body)
	binary.LittleEndian.PutUint32(chunk, uint32(len(body)))
	binary.LittleEndian.PutUint32(chunk[4:], uint32(original))
	binary.LittleEndian.PutUint32(chunk[8:], c.sum)
	binary.LittleEndian.PutUint32(chunk[12:], crc32.Checksum(chunk[:12], castagnoli))
	_, err := c.w.Write(chunk[:headSize+len(body)])
	return err
}

// compress returns the length of the block, or 0 if it does not fit in dst.
func compress(dst, data []byte) int {
	compressor := compressors.Get().(*lz4.Compressor)
	defer compressors.Put(compressor)
	n, err := compressor.CompressBlock(data, dst)
	if err != nil {
		return 0
	}
	return n
}

type chunkReader struct {
	r      io.Reader
	offset int64 // how many bytes of the file have been read
	sum    uint32
}

// take reads the next n bytes. It grows its buffer as bytes arrive, so n need not be trusted. Along with ErrCut it
// returns the bytes that it could read.
func (c *chunkReader) take(n int64) ([]byte, error) {
	var data bytes.Buffer
	got, err := io.CopyN(&data, c.r, n)
	c.offset += got
	if errors.Is(err, io.EOF) {
		err = ErrCut
	}
	return data.Bytes(), err
}

func (c *chunkReader) read() ([]byte, error) {
	damaged := func(at int64, how string) error {
		return fmt.Errorf("%w: the chunk at byte %d %s", ErrDamaged, at, how)
	}
	at := c.offset
	head, err := c.take(headSize)
	if err != nil {
		return nil, err
	}
	number := func(i int) uint32 { return binary.LittleEndian.Uint32(head[4*i:]) }
	stored, original := int64(number(0)), int64(number(1))
	if number(3) != crc32.Checksum(head[:12], castagnoli) {
		return nil, damaged(at, "has a wrong checksum in its head")
	}
	if stored > maxChunk || original > min(maxChunk, maxExpansion*stored) {
		return nil, damaged(at, "claims an impossible length")
	}
	body, err := c.take(stored)
	if err != nil {
		return nil, err
	}
	if c.sum = crc32.Update(c.sum, castagnoli, body); c.sum != number(2) {
		return nil, damaged(at, "has a wrong checksum")
	}
	if original == 0 {
		return body, nil
	}
	data := make([]byte, original)
	if n, err := lz4.UncompressBlock(body, data); err != nil || n != len(data) {
		return nil, damaged(at, "cannot be unpacked")
	}
	return data, nil
}

// finish returns io.EOF if nothing follows the end.
func (c *chunkReader) finish() error {
	switch _, err := c.take(1); {
	case err == nil:
		return fmt.Errorf("%w: it goes on after its end, at byte %d", ErrDamaged, c.offset-1)
	case errors.Is(err, ErrCut):
		return io.EOF
	default:
		return err
	}
}
