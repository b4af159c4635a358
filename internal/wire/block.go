package wire

// A block is bytes that may be compressed:
//
//	varint   stored length * 2, plus 1 if compressed
//	varint   if compressed: the original length
//	bytes    as they are, or an lz4 block

import (
	"sync"

	"github.com/pierrec/lz4/v4"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

const (
	minCompressed = 96  // Compressing fewer bytes is not worth the attempt.
	maxExpansion  = 255 // No lz4 block unpacks to more than this many times its size.
)

// Packer makes blocks. The zero value works.
type Packer struct{ packed []byte }

// The compressors are pooled, since each takes 136 KiB and most rooms seldom compress.
var compressors = sync.Pool{New: func() any { return new(lz4.Compressor) }}

// AppendBlock appends data as a block. With compress it tries lz4, and keeps the
// result only if that is shorter.
func (p *Packer) AppendBlock(dst, data []byte, compress bool) []byte {
	if compress && len(data) >= minCompressed {
		compressor := compressors.Get().(*lz4.Compressor)
		defer compressors.Put(compressor)
		// The buffer is shorter than the data, so the compressor gives up unless it saves space.
		p.packed = append(p.packed[:0], make([]byte, len(data)-8)...)
		if n, err := compressor.CompressBlock(data, p.packed); err == nil && n > 0 {
			return append(pack.AppendUint(pack.AppendUint(dst, 2*n+1), len(data)), p.packed[:n]...)
		}
	}
	return append(pack.AppendUint(dst, 2*len(data)), data...)
}

func (p *parser) block() []byte {
	header := p.Uint()
	if header&1 == 0 {
		return p.Take(header >> 1)
	}
	size := p.Uint()
	packed := p.Take(header >> 1)
	if size > min(maxExpansion*uint64(len(packed)), p.maxUnpacked) {
		p.Fail("%d compressed bytes claim to be %d", len(packed), size)
	}
	if p.Err != nil {
		return nil
	}
	p.maxUnpacked -= size
	data := make([]byte, size)
	if n, err := lz4.UncompressBlock(packed, data); err != nil || n != len(data) {
		p.Fail("a compressed block is damaged")
		return nil
	}
	return data
}
