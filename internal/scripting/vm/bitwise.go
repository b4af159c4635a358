package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/scripting/syntax"
)

// A bitOperator works on 64-bit integers. Its result is rounded to a double.
type bitOperator struct {
	symbol, event string
	apply         func(x, y int64) int64
}

var bitOperators = []*bitOperator{
	{"&", "__band", func(x, y int64) int64 { return x & y }},
	{"|", "__bor", func(x, y int64) int64 { return x | y }},
	{"~", "__bxor", func(x, y int64) int64 { return x ^ y }},
	{"<<", "__shl", shiftLeft},
	{">>", "__shr", func(x, y int64) int64 { return shiftLeft(x, -y) }},
	{syntax.Complement, "__bnot", func(x, _ int64) int64 { return ^x }},
}

// shiftLeft shifts right for a negative count, and fills with zeros either way.
func shiftLeft(x, count int64) int64 {
	if count < 0 {
		return int64(uint64(x) >> -uint64(count))
	}
	return x << count
}

func fitsInt64(x float64) bool { return x == math.Trunc(x) && -(1<<63) <= x && x < 1<<63 }

// pure returns NaN if an operand is no integer.
func (b *bitOperator) pure(x, y float64) float64 {
	if !fitsInt64(x) || !fitsInt64(y) {
		return math.NaN()
	}
	return float64(b.apply(int64(x), int64(y)))
}

func (b *bitOperator) call(L *lua.LState) int {
	left, right := operandPair(L)
	x, xIsNumber := left.(lua.LNumber)
	y, yIsNumber := right.(lua.LNumber)
	if !xIsNumber || !yIsNumber {
		value := tryMetamethod(L, b.event, left, right)
		if value == nil {
			operand, culprit := firstNonNumber(left, right)
			refuseOperand(L, "perform bitwise operation on", operand, culprit)
		}
		return result(L, value)
	}
	bits := b.pure(float64(x), float64(y))
	if math.IsNaN(bits) {
		operand := 0
		if fitsInt64(float64(x)) {
			operand = 1
		}
		raisef(L, "number%s has no integer representation", inParentheses(operandName(inside(L).currentFrame.Parent, operand)))
	}
	return result(L, lua.LNumber(bits))
}
