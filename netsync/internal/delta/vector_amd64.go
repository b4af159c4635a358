//go:build !purego

package delta

// The loops of vector_amd64.s walk a column by its address and its stride. Only package
// unsafe can tell the stride, and that is its one use here.

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel/simd"
)

// width is how many numbers a vector loop takes at a time.
const width = 8

// stridedFloats checks that n rows from first on exist, and returns where they are.
func stridedFloats(values ecs.Cells[float32], first, n int) (start *float32, stride uintptr) {
	start, _ = values.At(first), values.At(first+n-1)
	return start, uintptr(unsafe.Pointer(values.At(first+1))) - uintptr(unsafe.Pointer(start))
}

func (s Scale) stepFloatsInVectors(cells []Cell, values ecs.Cells[float32], first int) (n int, still uint64) {
	if !simd.AVX2 || len(cells) < width {
		return 0, 0
	}
	start, stride := stridedFloats(values, first, len(cells))
	return stepFloatsAVX2(cells, start, stride, s.inverse)
}

// The assembly takes an index's low byte as its place in the page.
var _ [256]Cell = page{}

func (s Scale) stepScatteredInVectors(pages []atomic.Pointer[page], indexes []uint32, rows uint64, values ecs.Cells[float32], first int) (done, still uint64) {
	if !simd.AVX2 || bits.OnesCount64(rows) < width {
		return 0, 0
	}
	indexes = indexes[:bits.Len64(rows)]
	start, stride := stridedFloats(values, first, len(indexes))
	return stepScatteredAVX2(pages, indexes, rows, start, stride, s.inverse)
}

func gatherInVectors(dst []Cell, pages []atomic.Pointer[page], indexes []uint32) (n int) {
	if len(indexes) < width {
		return 0
	}
	return gatherByEights(dst[:len(indexes)], pages, indexes)
}

func leadingZerosInVectors(values ecs.Cells[float32], first, limit int) (n int) {
	if limit < width {
		return 0
	}
	start, stride := stridedFloats(values, first, limit)
	return leadingZerosByEights(start, stride, limit)
}

func leadingRunInVectors(indexes []uint32) (n int) {
	if !simd.AVX2 || len(indexes) < width || indexes[width-1]-indexes[0] != width-1 {
		return 0
	}
	return leadingRunAVX2(indexes)
}

func foldStepsInVectors(symbols []uint32, cells []Cell, priorMask int32) (n int, hasMarks bool) {
	if !simd.AVX2 {
		return 0, false
	}
	return foldStepsAVX2(symbols[:len(cells)], cells, priorMask)
}

func (p *quadPacker) packInVectors(values []uint32, k uint) (n int) {
	if !simd.AVX2 {
		return 0
	}
	return packAVX2(p, values, k)
}

//go:noescape
func stepFloatsAVX2(cells []Cell, start *float32, stride uintptr, inverse float64) (n int, still uint64)

//go:noescape
func stepScatteredAVX2(pages []atomic.Pointer[page], indexes []uint32, rows uint64, start *float32, stride uintptr, inverse float64) (done, still uint64)

//go:noescape
func gatherByEights(dst []Cell, pages []atomic.Pointer[page], indexes []uint32) (n int)

// prefetch starts to load n cells of a page into the processor's cache.
//
//go:noescape
func prefetch(p *page, first, n uint32)

//go:noescape
func leadingZerosByEights(start *float32, stride uintptr, limit int) (n int)

//go:noescape
func leadingRunAVX2(indexes []uint32) (n int)

//go:noescape
func foldStepsAVX2(symbols []uint32, cells []Cell, priorMask int32) (n int, hasMarks bool)

//go:noescape
func packAVX2(p *quadPacker, values []uint32, k uint) (n int)
