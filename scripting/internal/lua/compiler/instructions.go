package compiler

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// execute translates the present instruction, and sends the present path on.
func (t *translator) execute() {
	in, operation := vm.Fetch(t.fn.Proto, t.pc)
	switch v, next := t.variables, t.pc+1; in.Op {
	case lua.OP_JMP:
		// A for loop has its test at the end. Translating the test here as well gives the loop a single entrance.
		if to, _ := vm.Fetch(t.fn.Proto, next+in.Offset()); to.Op == lua.OP_TFORLOOP && in.Offset() >= 0 {
			t.iterate(next + in.Offset())
		} else {
			t.send(t.path, next+in.Offset())
		}
	case lua.OP_FORPREP:
		v[in.A] = numberIn(t.apply(opSubtract, t.number(v[in.A]).at, t.number(v[in.A+2]).at))
		t.countOn(next + in.Offset())
	case lua.OP_FORLOOP:
		t.countOn(t.pc)
	case lua.OP_TFORLOOP:
		t.iterate(t.pc)
	case lua.OP_EQ:
		t.branch(t.equal(t.operand(in.B), t.operand(in.C)), in.A != 0)
	case lua.OP_LT, lua.OP_LE:
		t.branch(condition{operations[in.Op], t.number(t.operand(in.B)), t.number(t.operand(in.C))}, in.A != 0)
	case lua.OP_TEST:
		t.test(in.A, in.A, in.C != 0)
	case lua.OP_TESTSET:
		t.share(in.B)
		t.test(in.B, in.A, in.C != 0)
	case lua.OP_LOADBOOL:
		v[in.A] = t.constant(lua.LBool(in.B != 0))
		t.send(t.path, next+min(in.C, 1))
	case lua.OP_RETURN:
		t.leave(results{values: t.span(in.A, in.B)})
	case lua.OP_TAILCALL:
		t.leave(t.call(v[in.A], t.span(in.A+1, in.B)))
	default:
		t.compute(in, operation)
		t.send(t.path, next)
	}
}

// branch skips the next instruction in the rows where a condition differs from wanted.
func (t *translator) branch(c condition, wanted bool) {
	stay, skip := t.fork(c)
	if !wanted {
		stay, skip = skip, stay
	}
	t.send(stay, t.pc+1)
	t.send(skip, t.pc+2)
}

// test is like branch, for the truth of a variable. The rows that stay copy that variable to another.
func (t *translator) test(variable, copyTo int, wanted bool) {
	v := t.variables[variable]
	stay, skip := t.fork(truthy(v))
	if stay != nil {
		stay.variables[variable] = v.narrowed(^tFalsy)
	}
	if skip != nil {
		skip.variables[variable] = v.narrowed(tFalsy)
	}
	if !wanted {
		stay, skip = skip, stay
	}
	if stay != nil {
		stay.variables[copyTo] = stay.variables[variable]
	}
	t.send(stay, t.pc+1)
	t.send(skip, t.pc+2)
}

var obstacles = map[int]string{
	lua.OP_SETGLOBAL: "it sets a global", lua.OP_SETUPVAL: "it sets an outer variable", lua.OP_CLOSURE: "it makes a function",
}

// compute translates an instruction that does not branch.
func (t *translator) compute(in vm.Instruction, operation *vm.Operation) {
	switch v := t.variables; in.Op {
	case lua.OP_NOP, lua.OP_CLOSE:
	case lua.OP_MOVE, lua.OP_MOVEN: // the moves that follow a MOVEN are instructions too
		v[in.A] = t.share(in.B)
	case lua.OP_LOADK:
		v[in.A] = t.constant(t.fn.Proto.Constants[in.Wide()])
	case lua.OP_LOADNIL:
		for i := in.A; i <= in.B; i++ {
			v[i] = nilValue
		}
	case lua.OP_GETUPVAL:
		v[in.A] = t.outside(source{upvalue: t.fn.Upvalues[in.B]})
	case lua.OP_GETGLOBAL:
		v[in.A] = t.outside(source{holder: t.fn.Env, key: t.fn.Proto.Constants[in.Wide()]})
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		v[in.A] = t.index(v[in.B], t.operand(in.C))
	case lua.OP_SELF:
		object := t.resolve(t.share(in.B))
		v[in.A], v[in.A+1] = t.method(object, t.operand(in.C)), object
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		key, item := t.operand(in.B), t.share(in.C)
		v[in.A] = t.assign(v[in.A], key, item)
	case lua.OP_NEWTABLE:
		v[in.A] = t.opaque(form{kind: record})
	case lua.OP_SETLIST:
		if in.B == 0 || in.C != 1 {
			t.refuse("it makes a long list")
		}
		for i := 1; i <= in.B; i++ {
			v[in.A] = t.assign(v[in.A], t.constantNumber(float64(i)), t.share(in.A+i))
		}
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW, lua.OP_UNM:
		v[in.A] = t.operate(in.Op, operation, t.operand(in.B), t.operand(in.C))
	case lua.OP_LEN:
		v[in.A] = t.length(t.operand(in.B))
	case lua.OP_NOT:
		v[in.A] = t.choose(truthy(v[in.B]), t.constant(lua.LFalse), t.constant(lua.LTrue))
	case lua.OP_CALL:
		t.keep(in.A, in.C-1, t.call(v[in.A], t.span(in.A+1, in.B)))
	default:
		t.refuse("%s", cmp.Or(obstacles[in.Op], "it does more than calculate"))
	}
}

// operand returns a variable or a constant.
func (t *translator) operand(n int) Value {
	if n >= vm.FirstConstant {
		return t.constant(t.fn.Proto.Constants[n-vm.FirstConstant])
	}
	return t.variables[n]
}

// share is like operand, for an instruction that copies the operand.
func (t *translator) share(n int) Value {
	if n < vm.FirstConstant {
		t.variables[n].unshared = false
	}
	return t.operand(n)
}

// span returns count-1 variables from first on, or with a count of 0 those up to the top.
func (t *translator) span(first, count int) []Value {
	if count == 0 {
		return t.variables[first:t.top]
	}
	return t.variables[first : first+count-1]
}

// keep puts a call's results in variables: as many as wanted, or all if that is negative.
func (t *translator) keep(first, wanted int, r results) {
	if wanted < 0 {
		if wanted = len(r.values); r.uneven {
			t.refuse("it passes on the results of a function that returns now more and now fewer")
		}
	}
	t.top = first + wanted
	t.variables = padded(t.variables, t.top)
	copy(t.variables[first:t.top], padded(r.values, wanted))
}

// leave returns from the present function.
func (t *translator) leave(r results) {
	t.variables, t.uneven = slices.Clone(r.values), t.uneven || r.uneven
	t.returns = append(t.returns, t.path)
}
