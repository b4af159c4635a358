package vm

import "math"

// gopher-lua allocates numbers in blocks, and one live number keeps its whole block alive. Blocks of 32 make
// arithmetic a fifth quicker than blocks of 2, but let a table of numbers take 11 times the memory that is counted
// for it. So a state uses large blocks only while its counted memory is a small share of the cap. When the count
// reaches that share, an early survey takes the garbage out of the count.
const (
	largeNumberBlock = 32
	smallNumberBlock = 2

	// Large blocks are used only while the counted memory is at most the cap divided by largeBlockShare.
	largeBlockShare = 64
	// Large blocks also require that the live bytes fit garbagePerLive times into that share. An early survey then
	// costs little compared with allocating the garbage that triggered it.
	garbagePerLive = 8
)

// chooseNumberBlocks sets the block size after a survey, for new threads and for the threads that the survey found.
// The argument allocation is the number of bytes that are about to be allocated.
func (s *State) chooseNumberBlocks(threads []*thread, allocation int64) {
	a, share := &s.memory, s.config.Memory/largeBlockShare
	a.numberBlock, a.earlySurveyAt = smallNumberBlock, math.MaxInt64
	if a.bytes*garbagePerLive+allocation < share {
		a.numberBlock, a.earlySurveyAt = largeNumberBlock, share
	}
	for _, t := range threads {
		t.alloc.size = a.numberBlock
	}
}
