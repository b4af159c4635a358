package compiler

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// number returns the numbers in a value, and fails the rows in which the value is no number.
func (t *translator) number(v value) node {
	if _, isLarge := v.object.(syntax.Integer); isLarge {
		t.refuse("it calculates with an integer of more than 53 bits")
	}
	if v.kind != scalar || v.isNumber == none {
		t.refuse("it calculates with something that is not a number")
	}
	t.fail(t.andNot(t.rows, v.isNumber))
	return v.number
}

// operate translates an [vm.Operation], which is an instruction that package vm runs in place of
// gopher-lua.
func (t *translator) operate(o *vm.Operation) {
	if o.Pure() == nil && !o.IsExact() {
		t.execute(o.Instruction)
		return
	}
	operands := []node{t.number(t.operand(o.B)), t.number(t.operand(o.C))}
	if pure := o.Pure(); pure != nil {
		t.registers[o.A] = numberValue(t.calculate(pure, operands))
	} else {
		t.compute(o.Instruction)
	}
	if o.IsExact() {
		// Only the interpreter has 64-bit integers, so a row fails if an operand or the result reaches SafeLimit in
		// size. Comparing squares is quicker here than taking absolute values.
		limit := t.constant(numeric.SafeLimit * numeric.SafeLimit)
		for _, n := range append(operands, t.registers[o.A].number) {
			t.fail(t.andNot(t.rows, t.apply(opLess, t.apply(opMultiply, n, n), limit)))
		}
	}
	t.jump(0, t.rows, t.registers)
}

func (t *translator) equal(a, b value) node {
	switch {
	case a.kind == scalar && b.kind == scalar:
		return t.scalarsEqual(a, b)
	case a.kind == mixed || b.kind == mixed:
	case a.kind == scalar || b.kind == scalar:
		return none
	case a.kind == object && b.kind == object && a.object.Type() == lua.LTString:
		return t.constantValue(lua.LBool(a.object == b.object)).truthy
	}
	t.refuse("it compares things other than numbers and bools")
	return none
}

// key returns the key of a table access, which must be the same in every row and every run.
func (t *translator) key(n int) lua.LValue {
	v := t.operand(n)
	if v.kind == object {
		return v.object
	}
	if s := t.steps[v.number]; v.isNumber == all && s.op == opConstant {
		return lua.LNumber(math.Float64frombits(s.bits))
	}
	t.refuse("it looks something up by a key that varies")
	return nil
}

// keyName formats a key for an obstacle's message, which must read the same on every run.
func keyName(key lua.LValue) string {
	if lua.LVCanConvToString(key) {
		return fmt.Sprintf("%.64s", key)
	}
	return "[a " + key.Type().String() + "]"
}

func (t *translator) index(holder value, key lua.LValue) value {
	switch holder.kind {
	case component:
		f := t.field(holder.component, key)
		if f.Kind == ecs.Bool {
			return boolValue(t.read(f))
		}
		return numberValue(t.read(f))
	case entity:
		i := slices.IndexFunc(t.has, func(c *ecs.Component) bool { return lua.LString(c.Name()) == key })
		if i < 0 {
			t.refuse("it uses the entity's %s, which is not a component of the query", keyName(key))
		}
		return value{kind: component, component: t.has[i], truthy: all}
	case object:
		return t.outside(source{holder: holder.object, key: key})
	}
	t.refuse("it reads %s of something that is not a component or a fixed table", keyName(key))
	return nilValue
}

func (t *translator) field(c *ecs.Component, key lua.LValue) field {
	name, _ := key.(lua.LString)
	f, err := c.Schema().Field(string(name))
	if err != nil {
		t.refuse("%v", err)
	}
	if f.List || !slices.Contains([]ecs.Kind{ecs.Bool, ecs.Int, ecs.Float, ecs.Double}, f.Kind) {
		t.refuse("it uses %s.%s, which is of type %s", c.Name(), f.Name, f.Type())
	}
	return field{c, f}
}

func (t *translator) assign(holder value, key lua.LValue, v value) {
	if holder.kind != component {
		t.refuse("it sets %s of something that is not a component of the query", keyName(key))
	}
	if holder.component.LogsWrites() {
		t.refuse("it changes %s, whose writes are logged one by one", holder.component.Name())
	}
	f := t.field(holder.component, key)
	if f.Kind != ecs.Bool {
		t.write(f, t.rows, t.number(v))
		return
	}
	if v.kind != scalar || t.isBool(v) == none {
		t.refuse("it sets %s.%s to something that is not a bool", f.component.Name(), f.Name)
	}
	t.fail(t.andNot(t.rows, t.isBool(v)))
	t.write(f, t.rows, v.truthy)
}

// operatorObstacles has the messages for the calls that the parser made out of operators and loops.
var operatorObstacles = map[string]string{"..": "it joins strings", syntax.ForCheck: "it has a loop"}

// call translates a call of a Lua function, or of a library function that only calculates with numbers.
func (t *translator) call(callee value, arguments []value) (results []value, uneven bool) {
	fn, isFunction := callee.object.(*lua.LFunction)
	if isFunction && !fn.IsG {
		f := t.inline(fn, arguments, t.rows)
		return f.results, f.uneven
	}
	var pure *numeric.Pure
	if isFunction {
		pure = numeric.PureOf(fn)
	}
	if pure == nil {
		t.refuse("%s", cmp.Or(operatorObstacles[vm.OperatorOf(fn)], "it calls a function that does more than calculate"))
	}
	// math.min and math.max return a lone argument of any type. Treating that argument as a number would hide
	// paths from the translator that the interpreter then follows in a failed block.
	if fast := fastPures[pure.Name]; len(arguments) == 1 && (fast == opMin || fast == opMax) {
		return slices.Clone(arguments), false
	}
	numbers := make([]node, len(arguments))
	for i, argument := range arguments {
		numbers[i] = t.number(argument)
	}
	return []value{numberValue(t.calculate(pure, numbers))}, false
}

// fastPures has the library functions that have steps of their own. They never raise an error.
var fastPures = map[string]op{"math.abs": opAbs, "math.sqrt": opSqrt, "math.min": opMin, "math.max": opMax}

func (t *translator) calculate(pure *numeric.Pure, numbers []node) node {
	fast, isFast := fastPures[pure.Name]
	s := step{op: opCall, pure: pure}
	switch n := len(numbers); {
	case n > 0 && (fast == opMin || fast == opMax):
		result := numbers[0]
		for _, next := range numbers[1:] {
			result = t.apply(fast, result, next)
		}
		return result
	case n == 1 && isFast:
		return t.apply(fast, numbers[0], none)
	case n == 1 && pure.One != nil:
		s.a = numbers[0]
	case n == 2 && pure.Two != nil:
		s.a, s.b = numbers[0], numbers[1]
	default:
		t.refuse("it calls %s with %d arguments", pure.Name, n)
	}
	result := t.add(s)
	t.fail(t.and(t.rows, t.isNaN(result))) // A Pure returns NaN where the function would raise an error.
	return result
}
