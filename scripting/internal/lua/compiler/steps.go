package compiler

// This file has the portable loops that run one step for all rows of a block.

import (
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// blockRows is the most rows in a block. It is large enough to hide the cost of dispatching a step, and small
// enough that a program's numbers stay in the fastest cache.
const blockRows = 256

// A mask has a bit for each row of a block. isEmpty relies on its having four words.
type mask [blockRows / 64]uint64

// numbers has a number or a box for each row of a block.
type numbers [blockRows]float64

// These are the types of the SIMD loops. Such a loop may run past the given number of rows, up to the next multiple
// of eight.
type (
	numberLoop func(out, x, y *numbers, rows int)
	maskLoop   func(out *mask, x, y *numbers, rows int)
)

// vectors has the vector loops that this processor supports, by step.
var vectors struct {
	numbers [numOps]numberLoop
	masks   [numOps]maskLoop
	blend   func(out, x *numbers, where *mask, rows int)

	loadFloats, storeFloats floatLoop
}

func (n *numbers) fill(x float64) {
	for i := range n {
		n[i] = x
	}
}

func firstRows(n int) (m mask) {
	for w := range m {
		m[w] = ^uint64(0) >> max(64*(w+1)-n, 0)
	}
	return m
}

func (m *mask) isEmpty() bool { return m[0]|m[1]|m[2]|m[3] == 0 }

// leading returns how many rows are in the mask before the first that is not.
func (m *mask) leading() int {
	for w, word := range m {
		if ^word != 0 {
			return 64*w + bits.TrailingZeros64(^word)
		}
	}
	return blockRows
}

// rows yields the rows in the mask.
func (m *mask) rows(yield func(int) bool) {
	for w, word := range m {
		for ; word != 0; word &= word - 1 {
			if !yield(64*w + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// blend copies the rows in a mask.
func blend(out, x *numbers, where *mask, rows int) {
	if vectors.blend != nil {
		vectors.blend(out, x, where, rows)
	} else {
		blendPortably(out, x, where)
	}
}

func blendPortably(out, x *numbers, where *mask) {
	for i := range where.rows {
		out[i] = x[i]
	}
}

// gatherItems looks up the numbers and bools that some rows have asked for, and returns the other rows.
func gatherItems(out *numbers, items []lua.LValue, indexes *numbers, rows *mask) (others mask) {
	for w, word := range rows {
		for ; word != 0; word &= word - 1 {
			row := 64*w + bits.TrailingZeros64(word)
			if i, isInside := indexUpTo(indexes[row], len(items)); isInside {
				if x, isNumber := items[i].(lua.LNumber); isNumber {
					out[row] = boxNumber(float64(x))
					continue
				} else if b, isBool := items[i].(lua.LBool); isBool {
					out[row] = boxBool(bool(b))
					continue
				}
			}
			others[w] |= word & -word
		}
	}
	return others
}

func compare(o op, xs, ys []float64) (holds mask) {
	switch o {
	case opLess:
		return testEach(xs, ys, func(x, y float64) bool { return x < y })
	case opLessEqual:
		return testEach(xs, ys, func(x, y float64) bool { return x <= y })
	case opEqual:
		return testEach(xs, ys, func(x, y float64) bool { return x == y })
	case opSame:
		return testEach(xs, ys, isSame)
	case opTruthy:
		return testEach(xs, ys, func(x, _ float64) bool { return isTruthy(x) })
	case opIsSafe:
		return testEach(xs, ys, func(x, _ float64) bool { return numeric.IsSafe(x) })
	}
	return testEach(xs, ys, func(x, _ float64) bool { return hasTag(x, tagEntity) })
}

// testEach shifts each row's outcome into its word of the mask, from the last row down. It is small enough to be
// inlined together with its test, and so is setEach.
func testEach(xs, ys []float64, test func(x, y float64) bool) (holds mask) {
	var word uint64
	for i := len(xs) - 1; i >= 0; i-- {
		word += word + bit(test(xs[i], ys[i]))
		holds[i>>6] = word
	}
	return holds
}

func setEach(out, xs, ys []float64, of func(x, y float64) float64) {
	xs, ys = xs[:len(out)], ys[:len(out)]
	for i := range out {
		out[i] = of(xs[i], ys[i])
	}
}

// calculate runs an arithmetic step, unless it reports that the step is too slow to run for rows that do not need it.
// Each loop has a single operation, so no processor can fuse a product with a sum.
func calculate(o op, out, xs, ys []float64) (done bool) {
	switch o {
	case opAdd:
		setEach(out, xs, ys, func(x, y float64) float64 { return numeric.Unsigned(x + y) })
	case opSubtract:
		setEach(out, xs, ys, func(x, y float64) float64 { return numeric.Unsigned(x - y) })
	case opMultiply:
		setEach(out, xs, ys, func(x, y float64) float64 { return numeric.Unsigned(x * y) })
	case opDivide:
		setEach(out, xs, ys, func(x, y float64) float64 { return numeric.Unsigned(x / y) })
	case opSignedAdd:
		setEach(out, xs, ys, func(x, y float64) float64 { return x + y })
	case opSignedSubtract:
		setEach(out, xs, ys, func(x, y float64) float64 { return x - y })
	case opSignedMultiply:
		setEach(out, xs, ys, func(x, y float64) float64 { return x * y })
	case opSignedDivide:
		setEach(out, xs, ys, func(x, y float64) float64 { return x / y })
	case opFloorDivide:
		setEach(out, xs, ys, func(x, y float64) float64 { return math.Floor(x / y) })
	case opNegate:
		setEach(out, xs, ys, func(x, _ float64) float64 { return -x })
	case opAbs:
		setEach(out, xs, ys, func(x, _ float64) float64 { return math.Abs(x) })
	case opSqrt:
		setEach(out, xs, ys, func(x, _ float64) float64 { return math.Sqrt(x) })
	case opMin:
		setEach(out, xs, ys, func(x, y float64) float64 { return pick(y < x, y, x) })
	case opMax:
		setEach(out, xs, ys, func(x, y float64) float64 { return pick(x < y, y, x) })
	case opToFloat:
		setEach(out, xs, ys, func(x, _ float64) float64 { return float64(float32(x)) })
	case opToInt:
		setEach(out, xs, ys, func(x, _ float64) float64 { return float64(int32(x)) })
	default:
		return false
	}
	return true
}
