package delta

// A column is a run of numbers whose count the reader knows. It is cut into blocks:
//
//	1 bit    0 if the whole block is zero, and then nothing more
//	5 bits   k
//	each number, in the exponential Golomb code of order k
//
// A block of one or two is just those, each as a Number.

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

// chooseOrder tries the orders around the mean length of a sample.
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

// golombs is golomb for many numbers. Most of a batch passes through this loop,
// so it keeps the writer's state in registers, and stores without a branch.
func (w *Writer) golombs(values []uint32, k uint) {
	const longest = 9 // bytes of one code
	w.stream = slices.Grow(w.stream, longest*len(values)+8)
	stream, end, pending, count := w.stream[:cap(w.stream)], uint(len(w.stream)), w.pending, w.count
	bias := uint64(1) << (k & 63)
	for _, v := range values {
		x := uint64(v) + bias
		size := 2*uint(bits.Len64(x|1)) - k - 1
		if size > 32 {
			w.stream, w.pending, w.count = stream[:end], pending, count
			w.golomb(v, k)
			end, pending, count = uint(len(w.stream)), w.pending, w.count
			continue
		}
		pending, count = pending<<(size&63)|x, count+size
		binary.BigEndian.PutUint32(stream[end:end+4], uint32(pending>>(count&31)))
		end, count = end+count>>5<<2, count&31
	}
	w.stream, w.pending, w.count = stream[:end], pending, count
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
