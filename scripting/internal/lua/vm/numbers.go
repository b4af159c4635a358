package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// Numbers are allocated in blocks, and one live number keeps its whole block alive. Blocks of 32 make
// arithmetic a third quicker than blocks of 2, but let a table of numbers take 11 times the memory that is counted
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

// wholeNumbers has the whole numbers from leastShared up, which cover most counters and indexes. All states share
// them, so these numbers take no memory of their own.
var wholeNumbers [1 << 14]float64

const leastShared = -1024

func init() {
	for i := range wholeNumbers {
		wholeNumbers[i] = float64(i + leastShared)
	}
}

// sharedNumber returns the Lua value of a number in wholeNumbers, or else Go's nil.
func sharedNumber(x float64) lua.LValue {
	if i := int(x); float64(i) == x && uint(i-leastShared) < uint(len(wholeNumbers)) {
		return numberAt(&wholeNumbers[i-leastShared])
	}
	return nil
}

func (t *thread) newNumber(x float64) lua.LValue {
	if len(t.numbers) == cap(t.numbers) {
		t.numbers = make([]float64, 0, t.alloc.size)
	}
	t.numbers = append(t.numbers, x)
	return numberAt(&t.numbers[len(t.numbers)-1])
}

// number makes a Lua value of the result of arithmetic. Like the VM, it turns -0 into 0.
func (t *thread) number(x float64) lua.LValue {
	if shared := sharedNumber(x); shared != nil {
		return shared
	}
	return t.newNumber(x)
}

// box is number, but keeps the sign of a zero.
func (t *thread) box(x float64) lua.LValue {
	if shared := sharedNumber(x); shared != nil && (x != 0 || !math.Signbit(x)) {
		return shared
	}
	return t.newNumber(x)
}

// Number makes a Lua value of a number, several times as quickly as a conversion does. Bindings use it for results
// on hot paths.
func Number(L *lua.LState, x float64) lua.LValue { return threadOf(L).box(x) }
