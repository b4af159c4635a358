package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

// An Operation is an instruction that the VM lacks or gets wrong: t[k], a comparison, ^ or an exact operator
// (integer.go). In its place the bytecode has a NOP with the index of the Operation among the function's constants.
// The meter carries the Operation out (stretch.go).
type Operation struct {
	Instruction // as the compiler wrote it; a unary operator has its operand in both B and C
	*operator   // nil unless it is ^ or an exact operator
	exact       syntax.Exact
}

// namesOperation is the value of operand A that marks a NOP as standing for an Operation.
const namesOperation = 1

// Type implements lua.LValue, so that an Operation can be a constant.
func (*Operation) Type() lua.LValueType { return lua.LTUserData }

func (*Operation) String() string { return "operation" }

// IsExact reports whether this is an exact operator. Its result equals that of float arithmetic only while
// both operands and the result are below [numeric.SafeLimit] in size.
func (o *Operation) IsExact() bool { return o.operator != nil && o.integer != nil }

// Pure returns the function that does the operator's float arithmetic, or nil if the Instruction itself
// describes that arithmetic.
func (o *Operation) Pure() *numeric.Pure {
	if o.operator == nil {
		return nil
	}
	return o.pure
}

// apply calculates an exact operator. It uses float arithmetic wherever that gives the same result.
func (t *thread) apply(f *frame, o *Operation, a, b lua.LValue) lua.LValue {
	x, isNumber := a.(lua.LNumber)
	y, both := b.(lua.LNumber)
	if isNumber && both && numeric.IsSafe(float64(x)) && numeric.IsSafe(float64(y)) {
		if o.Op == lua.OP_MOD {
			t.beforeModulo(float64(x), float64(y))
		}
		if z := o.float(float64(x), float64(y)); numeric.IsSafe(z) {
			return t.box(z)
		}
	}
	return t.exactly(f, o, a, b)
}

// compare is ==, < or <=. The VM's own comparisons call a metamethod only if both operands have the same
// metamethod.
func (t *thread) compare(op int, a, b lua.LValue) bool {
	switch x := a.(type) {
	case lua.LNumber:
		if y, both := b.(lua.LNumber); both {
			return holds(op, x, y)
		}
	case lua.LString:
		if y, both := b.(lua.LString); both {
			if shorter := min(len(x), len(y)); op == lua.OP_EQ {
				t.charge(shorter / hashedPerOne)
			} else {
				t.charge(shorter / orderedPerOne)
			}
			return holds(op, x, y)
		}
	}
	if op == lua.OP_EQ {
		return a == b || t.mayDefineEquality(a, b) && isTrue(tryMetamethod(t.l, "__eq", a, b))
	}
	if op == lua.OP_LE {
		if answer := tryMetamethod(t.l, "__le", a, b); answer != nil {
			return isTrue(answer)
		}
		// Like Lua 5.4 in its usual build, this falls back on "not (b < a)".
		if answer := tryMetamethod(t.l, "__lt", b, a); answer != nil {
			return !isTrue(answer)
		}
	} else if answer := tryMetamethod(t.l, "__lt", a, b); answer != nil {
		return isTrue(answer)
	}
	raisef(t.l, "%s", stdlib.BadComparison(t.l, a, b))
	return false
}

func holds[T lua.LNumber | lua.LString](op int, x, y T) bool {
	switch op {
	case lua.OP_EQ:
		return x == y
	case lua.OP_LT:
		return x < y
	}
	return x <= y
}

func (t *thread) mayDefineEquality(a, b lua.LValue) bool {
	if kind := a.Type(); kind != b.Type() || kind != lua.LTUserData {
		return kind == lua.LTTable && b.Type() == lua.LTTable
	}
	// Only the host makes userdata, and the __eq of each kind expects two of that kind.
	return t.l.GetMetaField(a, "__eq") == t.l.GetMetaField(b, "__eq")
}

// isTrue reports whether Lua takes a value for true. Go's nil counts as false.
func isTrue(value lua.LValue) bool {
	if truth, isBool := value.(lua.LBool); isBool {
		return bool(truth)
	}
	return value != nil && !stdlib.IsNil(value)
}
