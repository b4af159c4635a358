package saves

// A sealed save is a body that is compressed and has a checksum. Its numbers are in little-endian order:
//
//	magic     8 bytes  "TICKSAVE"
//	version   uint16   1
//	size      uint64   of the body
//	blocks             one for each 256 KiB of the body, and one for any rest:
//	  length  uint32
//	  bytes            an lz4 block if that is shorter, else that part of the body
//	checksum  uint64   XXH64 of everything before it
//
// Every version must keep the magic, the version and the checksum where they are. That is how a save from a
// newer build is told apart from a save whose version field is damaged.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/pierrec/lz4/v4"
)

const (
	magic         = "TICKSAVE"
	formatVersion = 1
	versionEnd    = len(magic) + 2
	sizeBytes     = 8
	lengthBytes   = 4
	checksumBytes = 8
	blockBytes    = 256 << 10
	// maxExpansion is the most bytes that one byte of lz4 can stand for.
	maxExpansion = 255
)

var (
	// ErrDamaged is the cause when sealed bytes were cut or changed.
	ErrDamaged = errors.New("damaged")
	// ErrNewer is the cause when sealed bytes are whole, but of a later format.
	ErrNewer = errors.New("a newer Tickwire wrote it")
)

// sealer is the scratch space for sealing a body of any size.
type sealer struct {
	compressor lz4.Compressor
	digest     xxhash.Digest
	buffer     [versionEnd + sizeBytes + lengthBytes + blockBytes + checksumBytes]byte
}

var sealers = sync.Pool{New: func() any { return new(sealer) }}

// Seal appends the sealed form of body to dst. The two must not overlap.
func Seal(dst, body []byte) []byte {
	sealed := bytes.NewBuffer(dst)
	_, _ = sealTo(sealed, body) // A Buffer's Write does not fail.
	return sealed.Bytes()
}

// sealTo writes the sealed form of body, with one Write for each block.
func sealTo(w io.Writer, body []byte) (checksum uint64, err error) {
	s := sealers.Get().(*sealer)
	defer sealers.Put(s)
	s.digest.Reset()
	out := append(s.buffer[:0], magic...)
	out = binary.LittleEndian.AppendUint16(out, formatVersion)
	out = binary.LittleEndian.AppendUint64(out, uint64(len(body)))
	for ; len(body) > blockBytes; body = body[blockBytes:] {
		out = s.appendBlock(out, body[:blockBytes])
		_, _ = s.digest.Write(out)
		if _, err := w.Write(out); err != nil {
			return 0, err
		}
		out = out[:0]
	}
	if len(body) > 0 {
		out = s.appendBlock(out, body)
	}
	_, _ = s.digest.Write(out)
	checksum = s.digest.Sum64()
	_, err = w.Write(binary.LittleEndian.AppendUint64(out, checksum))
	return checksum, err
}

func (s *sealer) appendBlock(out, part []byte) []byte {
	start := len(out) + lengthBytes
	out = slices.Grow(out, lengthBytes+len(part))
	// lz4 gives up when it runs out of space, which here means that it gains nothing.
	end := start + len(part) - 1
	length, err := s.compressor.CompressBlock(part, out[start:end:end])
	if err != nil || length == 0 {
		length = copy(out[start:end+1], part)
	}
	return binary.LittleEndian.AppendUint32(out, uint32(length))[:start+length]
}

// Unseal returns a copy of the body that was sealed in data. On success the copy is never nil. An error wraps
// ErrDamaged or ErrNewer.
func Unseal(data []byte) ([]byte, error) {
	if len(data) < versionEnd+checksumBytes {
		return nil, fmt.Errorf("%w: it is cut short, at %d bytes", ErrDamaged, len(data))
	}
	if string(data[:len(magic)]) != magic {
		return nil, fmt.Errorf("%w: it does not start like a Tickwire save", ErrDamaged)
	}
	checked := data[:len(data)-checksumBytes]
	if xxhash.Sum64(checked) != checksumOf(data) {
		return nil, fmt.Errorf("%w: its checksum is wrong, so it was cut short or changed", ErrDamaged)
	}
	version := binary.LittleEndian.Uint16(data[len(magic):])
	if version > formatVersion {
		return nil, fmt.Errorf("%w, in format %d, and this one reads up to format %d; upgrade Tickwire", ErrNewer, version, formatVersion)
	}
	body, ok := unpack(checked[versionEnd:])
	if version != formatVersion || !ok {
		return nil, fmt.Errorf("%w: its contents do not match its header", ErrDamaged)
	}
	return body, nil
}

func checksumOf(sealed []byte) uint64 {
	return binary.LittleEndian.Uint64(sealed[len(sealed)-checksumBytes:])
}

// unpack reads the size and the blocks.
func unpack(data []byte) (body []byte, ok bool) {
	if len(data) < sizeBytes {
		return nil, false
	}
	size, blocks := binary.LittleEndian.Uint64(data), data[sizeBytes:]
	if size > min(uint64(len(blocks))*maxExpansion, math.MaxInt) {
		return nil, false
	}
	body = make([]byte, size)
	for part := range slices.Chunk(body, blockBytes) {
		if len(blocks) < lengthBytes {
			return nil, false
		}
		length := binary.LittleEndian.Uint32(blocks)
		blocks = blocks[lengthBytes:]
		if length > uint32(min(len(blocks), len(part))) {
			return nil, false
		}
		if int(length) == len(part) {
			copy(part, blocks)
		} else if n, err := lz4.UncompressBlock(blocks[:length], part); err != nil || n != len(part) {
			return nil, false
		}
		blocks = blocks[length:]
	}
	return body, len(blocks) == 0
}
