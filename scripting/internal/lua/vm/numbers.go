package vm

import "math"

// gopher-lua makes numbers in blocks, and a number that is kept pins its whole block.
// Blocks of 32 make arithmetic a fifth quicker than blocks of 2, but let a table of
// numbers take 11 times what it is accounted at. So a state has large blocks only while
// its account is a small share of the cap, and it is surveyed early to keep it there.
const (
	largeNumberBlock = 32
	smallNumberBlock = 2

	// largeBlockShare is the part of the cap up to which the account may grow with large blocks.
	largeBlockShare = 64
	// garbagePerLive is how many times the live bytes must fit into that part, so that
	// the early surveys cost little beside the garbage that brings them on.
	garbagePerLive = 8
)

// chooseNumberBlocks follows a survey, which has found these threads, ahead of an allocation.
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
