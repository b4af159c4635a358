package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

var operations = map[int]op{
	lua.OP_ADD: opAdd, lua.OP_SUB: opSubtract, lua.OP_MUL: opMultiply, lua.OP_DIV: opDivide,
	lua.OP_MOD: opModulo, lua.OP_POW: opPower, lua.OP_UNM: opNegate, lua.OP_LT: opLess, lua.OP_LE: opLessEqual,
}

var metamethods = map[int]string{
	lua.OP_ADD: "__add", lua.OP_SUB: "__sub", lua.OP_MUL: "__mul", lua.OP_DIV: "__div", lua.OP_UNM: "__unm",
}

// expect returns v as a value of one type, and makes the rows exit in which the test for that type fails.
func (t *translator) expect(v Value, wanted types, test condition, reason string) Value {
	if v.types&wanted == 0 || v.kind != plain {
		t.refuse("%s", reason)
	}
	if v.types != wanted {
		t.require(test, reason)
		t.entangled = t.entangled || v.types&(tName|tObject) != 0 // The interpreter may find a metamethod.
	}
	return v.narrowed(wanted)
}

// number returns v as a number. A box is a NaN, and so is not equal to itself.
func (t *translator) number(v Value) Value {
	return t.expect(v, tNumber, condition{opEqual, v, v}, "it calculates with something that is not a number")
}

func (t *translator) entity(v Value) Value {
	return t.expect(v, tEntity, condition{op: opIsEntity, a: v}, "it uses something that is not a living entity as one")
}

// present makes the rows exit in which v is nil or false.
func (t *translator) present(v Value) Value {
	t.require(truthy(v), "it uses something that is nil")
	return v.narrowed(^tFalsy)
}

// operate translates an arithmetic instruction. o is the operation that package vm runs in its place, or nil.
func (t *translator) operate(opcode int, o *vm.Operation, a, b Value) Value {
	var pure *numeric.Pure
	if o != nil {
		pure = o.Pure()
	}
	if pure == nil {
		a, b = t.resolve(a), t.resolve(b)
		if result, isOverloaded := t.overload(metamethods[opcode], a, b); isOverloaded {
			return result
		}
	}
	a, b = t.number(a), t.number(b)
	var result Value
	if pure != nil {
		result = t.calculate(pure, []Value{a, b}, !o.IsExact())
	} else {
		result = numberIn(t.apply(operations[opcode], a.at, b.at))
	}
	if o != nil && o.IsExact() {
		for _, n := range []Value{a, b, result} { // Only the interpreter has 64-bit integers.
			t.require(condition{op: opIsSafe, a: n}, "it calculates with an integer of more than 53 bits, or with NaN")
		}
	}
	return result
}

// overload translates an operator of which an operand is a tuple, such as a vector.
func (t *translator) overload(metamethod string, a, b Value) (result Value, isOverloaded bool) {
	for _, v := range []Value{a, b} {
		if v.kind == tuple && v.class.Operators[metamethod] != nil {
			return v.class.Operators[metamethod](Builder{t}, []Value{a, b}), true
		}
	}
	return result, false
}

// equal returns the condition for Lua's ==.
func (t *translator) equal(a, b Value) condition {
	const byBits = tNil | tBool | tEntity
	switch {
	case a.IsNil() || b.IsNil():
		return condition{opSame, a, b}
	case a.kind != plain || b.kind != plain:
		result, isOverloaded := t.overload("__eq", a, b)
		if !isOverloaded {
			t.refuse("it compares components, lists or tables that it has made")
		}
		return truthy(result)
	case a.types == tNumber && b.types&tNumber != 0, b.types == tNumber && a.types&tNumber != 0:
		return condition{opEqual, a, b}
	case a.types.within(byBits), b.types.within(byBits), (a.types | b.types).within(byBits | tName):
		return condition{opSame, a, b}
	case a.types == tNumber || b.types == tNumber:
		return truthy(nilValue)
	}
	return truthy(Value{at: t.addOnce(step{op: opEquals, a: a.at, b: b.at}, "it compares objects that may have __eq"), types: tBool})
}

// fastPures has the library functions that have steps of their own. They never raise an error.
var fastPures = map[string]op{"math.abs": opAbs, "math.sqrt": opSqrt, "math.min": opMin, "math.max": opMax}

// calculate translates a library function or an operator that only calculates with numbers. Unless checked is
// set, the caller must make the rows exit in which the result is NaN.
func (t *translator) calculate(pure *numeric.Pure, numbers []Value, checked bool) Value {
	fast, isFast := fastPures[pure.Name]
	var s step
	switch n := len(numbers); {
	case n > 0 && (fast == opMin || fast == opMax):
		result := numbers[0].at
		for _, next := range numbers[1:] {
			result = t.apply(fast, result, next.at)
		}
		return numberIn(result)
	case n == 1 && isFast:
		return numberIn(t.apply(fast, numbers[0].at, numbers[0].at))
	case n == 1 && pure.Name == "math.floor":
		return numberIn(t.apply(opAdd, t.apply(opFloorDivide, numbers[0].at, t.constantNumber(1).at), t.constantNumber(0).at))
	case n == 2 && pure.Name == "//":
		s = step{op: opFloorDivide, a: numbers[0].at, b: numbers[1].at}
	case n == 1 && pure.One != nil:
		s = step{op: opPureOne, a: numbers[0].at, pure: pure}
	case n == 2 && pure.Two != nil:
		s = step{op: opPureTwo, a: numbers[0].at, b: numbers[1].at, pure: pure}
	default:
		t.refuse("it calls %s with %d arguments", pure.Name, n)
	}
	result := numberIn(t.addOnce(s, ""))
	if checked { // A Pure returns NaN where the function would raise an error.
		t.require(condition{opEqual, result, result}, pure.Name+" has no result for its arguments")
	}
	return result
}
