package compiler

import (
	"math"
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/space/portable"
)

// blockRows is the most rows in a block. It is large enough to hide the cost of dispatching a step, and small
// enough that a program's numbers stay in the fastest cache.
const blockRows = 256

// A mask has a bit for each row of a block. The bits past the block's end are undefined.
type mask [blockRows / 64]uint64

// numbers has a number for each row of a block.
type numbers [blockRows]float64

// These are the types of the SIMD loops. Such a loop may run past the given number of rows, up to the next multiple
// of eight.
type (
	numberLoop func(out, x, y *numbers, rows int)
	maskLoop   func(out *mask, x, y *numbers, rows int)
)

// vectors has the vector loops that this processor supports, by step.
var vectors struct {
	numbers map[op]numberLoop
	masks   map[op]maskLoop

	loadFloats, storeFloats floatLoop
}

// A block is a run of rows of one table.
type block struct {
	table       *ecs.Table
	first, rows int
}

// A slot is a step with the memory that it works on.
type slot struct {
	step
	x, y    *slot // the slots of the step's operands a and b
	where   *slot // the slot of the step's operand c
	numbers *numbers
	mask    mask

	numberLoop numberLoop
	maskLoop   maskLoop
}

func (s *slot) run(b block) {
	switch {
	case s.numberLoop != nil && s.b == none:
		s.numberLoop(s.numbers, s.x.numbers, s.x.numbers, b.rows)
	case s.numberLoop != nil:
		s.numberLoop(s.numbers, s.x.numbers, s.y.numbers, b.rows)
	case s.maskLoop != nil:
		s.maskLoop(&s.mask, s.x.numbers, s.y.numbers, b.rows)
	default:
		s.runPortably(b)
	}
}

func (s *slot) runPortably(b block) {
	switch s.op {
	case opLoad:
		load(s.numbers, s.field, b)
	case opLoadBool:
		s.mask = loadBools(s.field, b)
	case opAnd, opOr, opAndNot:
		s.combine()
	case opLess, opLessEqual, opEqual:
		s.compare(s.x.numbers[:b.rows], s.y.numbers[:b.rows])
	case opSelect:
		choose(s.numbers[:b.rows], &s.where.mask, s.x.numbers, s.y.numbers)
	default:
		if s.b == none {
			s.unary(s.numbers[:b.rows], s.x.numbers[:b.rows])
		} else {
			s.binary(s.numbers[:b.rows], s.x.numbers[:b.rows], s.y.numbers[:b.rows])
		}
	}
}

func (s *slot) combine() {
	for i, x := range s.x.mask {
		switch y := s.y.mask[i]; s.op {
		case opAnd:
			s.mask[i] = x & y
		case opOr:
			s.mask[i] = x | y
		default:
			s.mask[i] = x &^ y
		}
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (s *slot) compare(xs, ys []float64) {
	for w := 0; w*64 < len(xs); w++ {
		x := xs[w*64 : min(w*64+64, len(xs))]
		y := ys[w*64:][:len(x)]
		var word uint64
		switch s.op {
		case opLess:
			for i := len(x) - 1; i >= 0; i-- {
				word += word + bit(x[i] < y[i])
			}
		case opLessEqual:
			for i := len(x) - 1; i >= 0; i-- {
				word += word + bit(x[i] <= y[i])
			}
		default:
			for i := len(x) - 1; i >= 0; i-- {
				word += word + bit(x[i] == y[i])
			}
		}
		s.mask[w] = word
	}
}

// choose selects between two sets of numbers by a mask. It copies the set that most rows take, and then
// overwrites the other rows.
func choose(out []float64, where *mask, set, unset *numbers) {
	for w := 0; w*64 < len(out); w++ {
		others, common, rare := where[w], unset, set
		if bits.OnesCount64(others) > 32 {
			others, common, rare = ^others, set, unset
		}
		part := out[w*64 : min(w*64+64, len(out))]
		copy(part, common[w*64:])
		for others &= ^uint64(0) >> (64 - len(part)); others != 0; others &= others - 1 {
			i := bits.TrailingZeros64(others)
			part[i] = rare[w*64+i]
		}
	}
}

func (s *slot) unary(out, xs []float64) {
	out = out[:len(xs)]
	switch s.op {
	case opNegate:
		for i, x := range xs {
			out[i] = -x
		}
	case opAbs:
		for i, x := range xs {
			out[i] = math.Abs(x)
		}
	case opSqrt:
		for i, x := range xs {
			out[i] = math.Sqrt(x)
		}
	case opToFloat:
		for i, x := range xs {
			out[i] = float64(float32(x))
		}
	case opToInt: // A number that does not fit an int32 is changed here, which makes its row fail.
		for i, x := range xs {
			out[i] = float64(int32(x))
		}
	default:
		for i, x := range xs {
			out[i] = s.pure.One(x)
		}
	}
}

// binary calculates a step with two operands. Each loop has a single operation, so no processor can fuse a
// product with a sum.
func (s *slot) binary(out, xs, ys []float64) {
	out, ys = out[:len(xs)], ys[:len(xs)]
	switch s.op {
	case opAdd:
		for i, x := range xs {
			out[i] = numeric.Unsigned(x + ys[i])
		}
	case opSubtract:
		for i, x := range xs {
			out[i] = numeric.Unsigned(x - ys[i])
		}
	case opMultiply:
		for i, x := range xs {
			out[i] = numeric.Unsigned(x * ys[i])
		}
	case opDivide:
		for i, x := range xs {
			out[i] = numeric.Unsigned(x / ys[i])
		}
	case opMin:
		for i, x := range xs {
			out[i] = pick(ys[i] < x, ys[i], x)
		}
	case opMax:
		for i, x := range xs {
			out[i] = pick(x < ys[i], ys[i], x)
		}
	case opModulo:
		for i, x := range xs {
			out[i] = numeric.Unsigned(numeric.Modulo(x, ys[i]))
		}
	case opPower:
		for i, x := range xs {
			out[i] = numeric.Unsigned(portable.Pow(x, ys[i]))
		}
	default:
		for i, x := range xs {
			out[i] = s.pure.Two(x, ys[i])
		}
	}
}

// pick returns a if first is true, and otherwise b. It selects the bits, which needs no branch.
func pick(first bool, a, b float64) float64 {
	x, y := math.Float64bits(a), math.Float64bits(b)
	if first {
		y = x
	}
	return math.Float64frombits(y)
}
