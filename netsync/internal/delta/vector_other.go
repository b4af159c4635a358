//go:build !amd64 || purego

package delta

import (
	"sync/atomic"

	"github.com/tickwire/tickwire/ecs"
)

// Without vector instructions these functions do nothing, and the portable loops do all the work.

func (Scale) stepFloatsInVectors([]Cell, ecs.Cells[float32], int) (n int, still uint64) { return 0, 0 }

func (Scale) stepScatteredInVectors([]atomic.Pointer[page], []uint32, uint64, ecs.Cells[float32], int) (done, still uint64) {
	return 0, 0
}

func gatherInVectors([]Cell, []atomic.Pointer[page], []uint32) (n int) { return 0 }

func prefetch(*page, uint32, uint32) {}

func leadingZerosInVectors(ecs.Cells[float32], int, int) (n int) { return 0 }

func leadingRunInVectors([]uint32) (n int) { return 0 }

func foldStepsInVectors([]uint32, []Cell, int32) (n int, hasMarks bool) { return 0, false }

func (*quadPacker) packInVectors([]uint32, uint) (n int) { return 0 }
