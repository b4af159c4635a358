package vm

// This file has the exact operators, which calculate in 64-bit integers within one expression, as Lua does. Package
// syntax chooses which operators of a script are exact. The value of the whole expression is a double, so the
// operators raise an error where the result of a bit operator or % would depend on bits lost to rounding.

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
	"github.com/tickwire/tickwire/space/portable"
)

// An operator is what an exact instruction calculates.
type operator struct {
	symbol    string                     // It is set for %, // and syntax.Fmod, which divide.
	event     string                     // the name of the metamethod
	float     func(x, y float64) float64 // NaN where a bit operator would fail
	integer   func(x, y int64) int64     // nil if the operands are known to be floats
	isBitwise bool
	pure      *numeric.Pure // wraps the field float, if the VM has no instruction for the operator
}

// exactOperators is keyed by the names that package syntax gives the operators.
var exactOperators = map[string]*operator{
	"+":  {event: "__add", float: func(x, y float64) float64 { return numeric.Unsigned(x + y) }, integer: func(x, y int64) int64 { return x + y }},
	"-":  {event: "__sub", float: func(x, y float64) float64 { return numeric.Unsigned(x - y) }, integer: func(x, y int64) int64 { return x - y }},
	"*":  {event: "__mul", float: func(x, y float64) float64 { return numeric.Unsigned(x * y) }, integer: func(x, y int64) int64 { return x * y }},
	"%":  {symbol: "%", event: "__mod", float: func(x, y float64) float64 { return numeric.Unsigned(numeric.Modulo(x, y)) }, integer: numeric.IntegerModulo},
	"//": division(integerDivision),
	"&":  bitwise("&", "__band", func(x, y int64) int64 { return x & y }),
	"|":  bitwise("|", "__bor", func(x, y int64) int64 { return x | y }),
	"~":  bitwise("~", "__bxor", func(x, y int64) int64 { return x ^ y }),
	"<<": bitwise("<<", "__shl", shiftLeft),
	">>": bitwise(">>", "__shr", func(x, y int64) int64 { return shiftLeft(x, -y) }),

	syntax.Complement:         bitwise(syntax.Complement, "__bnot", func(x, _ int64) int64 { return ^x }),
	syntax.Negation:           {event: "__unm", float: negate, integer: func(x, _ int64) int64 { return -x }},
	syntax.Fmod:               {symbol: syntax.Fmod, float: divisor, integer: func(x, y int64) int64 { return x % y }, pure: &numeric.Pure{Name: syntax.Fmod, Two: divisor}},
	syntax.FloatFloorDivision: division(nil),
}

// power replaces the VM's own ^, whose last bits depend on the processor.
var power = &operator{event: "__pow", float: func(x, y float64) float64 { return numeric.Unsigned(portable.Pow(x, y)) }}

func division(integer func(x, y int64) int64) *operator {
	float := numeric.Operators["//"]
	return &operator{symbol: "//", event: "__idiv", float: float, integer: integer, pure: &numeric.Pure{Name: "//", Two: float}}
}

func bitwise(symbol, event string, integer func(x, y int64) int64) *operator {
	float := func(x, y float64) float64 {
		if i, j := int64(x), int64(y); float64(i) == x && float64(j) == y {
			return float64(integer(i, j))
		}
		return math.NaN()
	}
	return &operator{event: event, float: float, integer: integer, isBitwise: true, pure: &numeric.Pure{Name: symbol, Two: float}}
}

func negate(x, _ float64) float64  { return -x }
func divisor(_, y float64) float64 { return y }

func integerDivision(x, y int64) int64 {
	if x%y != 0 && x^y < 0 {
		return x/y - 1
	}
	return x / y
}

// shiftLeft shifts right for a negative count, and fills with zeros either way.
func shiftLeft(x, count int64) int64 {
	if count < 0 {
		return int64(uint64(x) >> -uint64(count))
	}
	return x << count
}

// inexact is a result below 2^53 in size that was calculated from a rounded operand, so its low bits may be wrong.
// It is passed only from one exact operator to another.
type inexact float64

func (inexact) Type() lua.LValueType { return lua.LTNumber }
func (x inexact) String() string     { return FormatNumber(float64(x)) }

// A number is an operand of an exact operator. It is exact, rounded, or not whole.
type number struct {
	float              float64
	integer            int64 // if it is exact
	isExact, isRounded bool
}

func numberOf(value lua.LValue) (n number, isNumber bool) {
	switch value := value.(type) {
	case syntax.Integer:
		return number{float: float64(value), integer: int64(value), isExact: true}, true
	case inexact:
		return number{float: float64(value), isRounded: true}, true
	case lua.LNumber:
		x := float64(value)
		if !numeric.IsSafe(x) {
			return number{float: x, isRounded: math.Abs(x) <= math.MaxFloat64}, true
		}
		return number{float: x, integer: int64(x), isExact: x == math.Trunc(x)}, true
	}
	return number{}, false
}

func (n number) isWhole() bool { return n.isExact || n.isRounded }

// exactly returns an exact operator's result for any operands.
func (t *thread) exactly(f *frame, o *Operation, a, b lua.LValue) lua.LValue {
	x, isNumber := numberOf(a)
	y, both := numberOf(b)
	if o.symbol == syntax.Fmod {
		t.reduceDividend(f, o, a, x, y)
		return b
	}
	if !isNumber || !both {
		return t.onObjects(f, o, a, b)
	}
	if o.isBitwise {
		t.checkBits(f, x, y)
	}
	isDivision := o.symbol == "%" || o.symbol == "//"
	if o.integer != nil && x.isExact && y.isExact && (y.integer != 0 || !isDivision) {
		// Without Wraps the operands may well be floats that happen to be whole.
		if o.exact.Wraps || math.Abs(o.float(x.float, y.float)) < 1<<63 {
			return t.integerResult(o, o.integer(x.integer, y.integer))
		}
	}
	isRounded := o.integer != nil && x.isWhole() && y.isWhole() && (x.isRounded || y.isRounded)
	if isRounded && isDivision {
		isRounded = t.checkDivision(f, o, x, y)
	}
	if o.symbol == "%" {
		t.beforeModulo(x.float, y.float)
	}
	z := o.float(x.float, y.float)
	switch {
	case !isRounded || !numeric.IsSafe(z): // A result of 2^53 or more shows by itself that it may be rounded.
	case o.exact.Result == syntax.ToExact:
		return inexact(z)
	case o.exact.FeedsBits:
		t.refuseRounded(f, x, roundedBits)
	}
	return lua.LNumber(z)
}

// reduceDividend makes sure that a numeric first argument of math.fmod is a double. An exact integer that is too
// large for a double is replaced by its remainder, which gives math.fmod the same result.
func (t *thread) reduceDividend(f *frame, o *Operation, a lua.LValue, x, y number) {
	switch {
	case x.isExact && y.isExact && y.integer != 0 && !numeric.IsSafe(x.float):
		t.setRegister(f, o.B, lua.LNumber(o.integer(x.integer, y.integer)))
	case x.isRounded && o.exact.FeedsBits:
		t.refuseRounded(f, x, roundedBits)
	case a.Type() == lua.LTNumber:
		t.setRegister(f, o.B, lua.LNumber(x.float))
	}
}

func (t *thread) integerResult(o *Operation, n int64) lua.LValue {
	switch {
	case numeric.IsSafe(float64(n)):
	case o.exact.Result == syntax.ToExact:
		return syntax.Integer(n)
	case o.exact.Result == syntax.ToScript && (o.isBitwise || o.symbol == "%"):
		return t.toDouble(syntax.Integer(n))
	}
	return t.number(float64(n))
}

// toDouble converts an Integer or an inexact to the ordinary number that a script may see, and returns other values
// unchanged. It raises an error for an Integer that no double holds exactly.
func (t *thread) toDouble(value lua.LValue) lua.LValue {
	switch value := value.(type) {
	case inexact:
		return lua.LNumber(value)
	case syntax.Integer:
		x := float64(value)
		if x == 1<<63 || syntax.Integer(x) != value {
			raisef(t.l, "the integer %d does not fit into a number, which has 53 bits; mask it in the same expression, as in (a << b) & 0xffffffff", value)
		}
		return lua.LNumber(x)
	}
	return value
}

// roundedBits is the advice in the error for a rounded number that would reach a bit operator.
const roundedBits = "mask it in the expression that calculates it, as in (a * b) & 0xffffffff"

func (t *thread) checkBits(f *frame, x, y number) {
	for operand, n := range [...]number{x, y} {
		if n.isRounded {
			t.refuseRounded(f, x, roundedBits)
		}
		if !n.isExact {
			raisef(t.l, "number%s has no integer representation", inParentheses(operandName(f, operand)))
		}
	}
}

// checkDivision raises an error for a % or // whose result would depend on the bits that an operand has lost.
// Otherwise it reports whether the result is approximate. Other divisions of large numbers are allowed, because
// they are as accurate as any float arithmetic, and float arithmetic is what such scripts intend.
func (t *thread) checkDivision(f *frame, o *Operation, x, y number) (isRounded bool) {
	const leastShift = 1 << 8 // A // by a power of two from here up stands for a shift.
	switch {
	case o.symbol != "%":
		if !x.isRounded || y.integer < leastShift || y.integer&(y.integer-1) != 0 {
			return true
		}
	case y.isExact && math.Abs(y.float) <= 1, x.isExact && 0 <= x.float && x.float < y.float && y.float < 1<<63 && numeric.IsSafe(x.float):
		return false
	}
	if !o.exact.MayBeFloat {
		t.refuseRounded(f, x, "use "+o.symbol+" in the expression that calculates it, or make it a float, as in (a + 0.0) "+o.symbol+" b")
	}
	return true
}

// refuseRounded blames the first operand if that is rounded, and otherwise the second.
func (t *thread) refuseRounded(f *frame, first number, advice string) {
	operand := 1
	if first.isRounded {
		operand = 0
	}
	raisef(t.l, "number%s has reached 2^53, so its low bits may be lost; %s", inParentheses(operandName(f, operand)), advice)
}

func (t *thread) onObjects(f *frame, o *Operation, a, b lua.LValue) lua.LValue {
	a, b = t.toDouble(a), t.toDouble(b)
	value := tryMetamethod(t.l, o.event, a, b)
	if value == nil {
		action := doArithmetic
		if o.isBitwise {
			action = "perform bitwise operation on"
		}
		operand, culprit := firstNonNumber(a, b)
		raisef(t.l, "%s", attempt(t.l, f, action, operand, culprit))
	}
	return value
}
