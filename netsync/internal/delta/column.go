package delta

// A column is a run of numbers whose count the reader knows. It is cut into blocks:
//
//	1 bit    0 if the whole block is zero, and then nothing more
//	5 bits   k
//	each number, in the exponential Golomb code of order k
//
// A block of one or two numbers has no header, and each is written as a Number.

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// BlockSize is the most numbers that share one choice of code.
	BlockSize = 1024

	tinyBlock = 2
	orderBits = 5
	samples   = 32 // how many numbers of a block decide its code

	smallNumbers = 4096
)

// Column writes a run of numbers.
func (w *Writer) Column(values []uint32) {
	for block := range slices.Chunk(values, BlockSize) {
		if len(block) <= tinyBlock {
			for _, v := range block {
				w.Number(uint64(v))
			}
		} else if w.Flag(slices.ContainsFunc(block, func(v uint32) bool { return v != 0 })) {
			k := chooseOrder(block)
			w.Bits(uint64(k), orderBits)
			w.golombs(block, k)
		}
	}
}

// chooseOrder returns the Golomb order that codes a sample of the block in the fewest bits. It tries
// only the orders near the sample's mean length.
func chooseOrder(block []uint32) (best uint) {
	stride := len(block)/samples | 1
	lengths, n := 0, 0
	for i := 0; i < len(block); i += stride {
		lengths, n = lengths+bits.Len32(block[i]), n+1
	}
	mean, least := lengths/n, -1
	for k := max(mean-1, 0); k <= min(mean+1, 1<<orderBits-1); k++ {
		cost := 0
		for i := 0; i < len(block); i += stride {
			cost += 2*bits.Len64(uint64(block[i])+1<<(k&63)) - k
		}
		if least < 0 || cost < least {
			best, least = uint(k), cost
		}
	}
	return best
}

// doubledLengths holds twice the length in bits of each small number. The
// instruction that finds a length is slow on some processors.
var doubledLengths = func() (table [smallNumbers]uint8) {
	for x := range table {
		table[x] = uint8(2 * bits.Len(uint(x)))
	}
	return table
}()

// codeSize returns the bits in the code of a small number, to which 1<<k has been added.
func codeSize(biased uint64, k uint) uint {
	return uint(doubledLengths[biased%smallNumbers]) - k - 1
}

// golombs writes each of the values as golomb does.
func (w *Writer) golombs(values []uint32, k uint) {
	for len(values) > 0 {
		values = w.golombQuads(values, k)
		n := min(len(values), 4)
		for _, v := range values[:n] {
			w.golomb(v, k)
		}
		values = values[n:]
	}
}

// quadBits is the most bits that four codes may take, so that they and up to 7 pending bits fit in
// one 64-bit store.
const quadBits = 56

// A quadPacker is a writer's state while it writes four codes at a time.
type quadPacker struct {
	stream  []byte // has capacity for all that is to be written
	end     uint
	pending uint64
	count   uint // the number of pending bits, fewer than 8
}

// golombQuads writes four numbers at a time for as long as their codes fit one store, and returns the rest.
func (w *Writer) golombQuads(values []uint32, k uint) (rest []uint32) {
	w.flushBytes()
	stream := slices.Grow(w.stream, 2*len(values)+8)
	p := quadPacker{stream[:cap(stream)], uint(len(stream)), w.pending, w.count}
	values = p.pack(values[p.packInVectors(values, k):], k)
	w.stream, w.pending, w.count = stream[:p.end], p.pending, p.count
	return values
}

func (p *quadPacker) pack(values []uint32, k uint) (rest []uint32) {
	stream, end, pending, count := p.stream, p.end, p.pending, p.count // Local copies stay in registers.
	for bias := uint64(1) << (k & 63); len(values) >= 4; values = values[4:] {
		a, b, c, d := uint64(values[0])+bias, uint64(values[1])+bias, uint64(values[2])+bias, uint64(values[3])+bias
		if a|b|c|d >= smallNumbers {
			break
		}
		sizeB, sizeC, sizeD := codeSize(b, k), codeSize(c, k), codeSize(d, k)
		size := codeSize(a, k) + sizeB + sizeC + sizeD
		if size > quadBits {
			break
		}
		codes := ((a<<(sizeB&63)|b)<<(sizeC&63)|c)<<(sizeD&63) | d
		pending, count = pending<<(size&63)|codes, count+size
		binary.BigEndian.PutUint64(stream[end:end+8:end+8], pending<<(-count&63))
		end, count = end+count/8, count%8
	}
	p.end, p.pending, p.count = end, pending, count
	return values
}

// Column reads n numbers into dst's array.
func (r *Reader) Column(dst []uint32, n int) []uint32 {
	dst = slices.Grow(dst[:0], n)[:n]
	for block := range slices.Chunk(dst, BlockSize) {
		switch {
		case len(block) <= tinyBlock:
			for i := range block {
				block[i] = uint32(r.Number())
			}
		case r.Err() == nil && r.Flag():
			r.golombs(block, uint(r.Bits(orderBits)))
		default:
			clear(block)
		}
	}
	return dst
}

func (r *Reader) golombs(dst []uint32, k uint) {
	bias := uint64(1) << (k & 63)
	for i := 0; i < len(dst); {
		// Take as many codes as one window holds.
		window, used, first := r.window(), uint(0), i
		for ; i < len(dst); i++ {
			size := 2*uint(bits.LeadingZeros64(window|1)) + k + 1
			if used+size > windowBits {
				break
			}
			dst[i] = uint32(window>>((64-size)&63) - bias)
			window, used = window<<(size&63), used+size
		}
		if r.position += used; i == first {
			dst[i] = r.golomb(k)
			i++
		}
	}
}
