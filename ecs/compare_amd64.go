//go:build !purego

package ecs

import "github.com/tickwire/tickwire/internal/parallel/simd"

// maxVectorWords is the largest row, in 32-bit words, for which one 64-bit register has a bit
// for each word of eight rows.
const maxVectorWords = 8

// lastWords has, for each size of row in words, the bit of the last word of each of eight rows.
var lastWords = func() (table [maxVectorWords + 1]uint64) {
	for words := 1; words < len(table); words++ {
		for row := range 8 {
			table[words] |= 1 << (row*words + words - 1)
		}
	}
	return table
}()

// differingInVectors does the work of differingRows with AVX2 instructions. It reports false
// if the processor, the number of rows or their size rules that out.
func differingInVectors(a, b address, n int, size uintptr) (rows uint64, ok bool) {
	if !simd.AVX2 || n != BlockRows || size%4 != 0 || size > 4*maxVectorWords || size == 0 {
		return 0, false
	}
	return differingAVX2(a, b, size/4, lastWords[size/4]), true
}

//go:noescape
func differingAVX2(a, b address, words uintptr, lastWords uint64) (rows uint64)
