//go:build !purego

package encoder

import (
	"math"
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel/simd"
)

// setBits lists, for each value of a byte, the positions of its set bits.
var setBits = func() (table [256][8]uint8) {
	for set := range table {
		for n, rest := 0, uint8(set); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[set][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

// slotsInVectors does the work of appendSlots for the leading indexes. It returns how many slots it
// found, and how many indexes it has done. dst must be as long as indexes.
func slotsInVectors(dst, indexes []uint32, words []uint64) (found, done int) {
	if !simd.AVX2 {
		return 0, 0
	}
	return slotsAVX2(dst[:len(indexes)], indexes, words, &setBits), len(indexes) &^ 7
}

// indexesInVectors does the work of indexesOf for the leading entities, and returns how many it has done.
func indexesInVectors(dst []uint32, entities []ecs.Entity) (done int) {
	if !simd.AVX2 || len(entities) < 8 {
		return 0
	}
	indexesAVX2(dst[:len(entities)], entities, ecs.Entity(math.MaxUint64).Index())
	return len(entities) &^ 7
}

//go:noescape
func indexesAVX2(dst []uint32, entities []ecs.Entity, mask uint32)

//go:noescape
func slotsAVX2(dst, indexes []uint32, words []uint64, setBits *[256][8]uint8) (found int)
