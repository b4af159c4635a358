package compiler

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These constants bound the work of compiling and a program's time and memory, none of which is charged to the
// script.
const (
	maxInstructions = 2000 // those of inlined functions included
	maxSteps        = 8000 // where paths meet, one instruction adds a step for each local
	maxCallDepth    = 8
)

// An Obstacle is the first thing that keeps a function from being compiled.
type Obstacle struct {
	File   string
	Line   int
	Reason string
}

func (o *Obstacle) Error() string {
	if o.File == "" {
		return o.Reason
	}
	return fmt.Sprintf("%s:%d: %s", o.File, o.Line, o.Reason)
}

// A translator follows every path through a function at once.
type translator struct {
	*program
	inputs       inputs
	has          []*ecs.Component // what every entity of the query has
	instructions int
	depth        int
	*frame
}

// A frame is one call of a Lua function. Jumps lead only forwards, so by the time
// an instruction is reached, every path to it is known.
type frame struct {
	fn       *lua.LFunction
	pc       int
	path             // at pc
	arriving []*path // by instruction
	results  []value // merged over the returns so far
	returned bool
	uneven   bool // the returns differ in their number of values
}

// A path is the set of rows that have reached an instruction, and what their registers hold.
type path struct {
	rows      node
	registers []value
	top       int // after a call that keeps all its results: the register after the last
}

// translate returns a program or an obstacle, and in both cases the inputs that the result depends on.
func translate(fn *lua.LFunction, arguments, has []*ecs.Component) (p *program, in inputs, obstacle *Obstacle) {
	t := &translator{program: newProgram(), has: has}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Obstacle:
			p, in, obstacle = nil, t.inputs, cause
		default:
			panic(cause)
		}
	}()
	if fn.IsG {
		return nil, nil, &Obstacle{Reason: "it is not a Lua function"}
	}
	var values []value
	for _, c := range arguments {
		values = append(values, value{kind: component, component: c, truthy: all})
	}
	t.inline(fn, append(values, value{kind: entity, truthy: all}), all)
	t.finish()
	return t.program, t.inputs, nil
}

// refuse ends the translation, blaming the present instruction.
func (t *translator) refuse(format string, args ...any) {
	proto := t.fn.Proto
	panic(&Obstacle{proto.SourceName, proto.DbgSourcePositions[t.pc], fmt.Sprintf(format, args...)})
}

// inline translates a call of a Lua function for the rows in a mask.
func (t *translator) inline(fn *lua.LFunction, arguments []value, rows node) *frame {
	caller, f := t.frame, &frame{fn: fn, arriving: make([]*path, len(fn.Proto.Code)+2)}
	t.frame = f
	if t.depth++; t.depth > maxCallDepth {
		t.refuse("it calls itself, or nests calls more than %d deep", maxCallDepth)
	}
	if fn.Proto.IsVarArg != 0 {
		t.refuse("it takes ...")
	}
	registers := slices.Repeat([]value{nilValue}, int(fn.Proto.NumUsedRegisters)+1)
	copy(registers[:fn.Proto.NumParameters], arguments)
	f.arriving[0] = &path{rows: rows, registers: registers}
	for ; f.pc < len(fn.Proto.Code); f.pc++ {
		if here := f.arriving[f.pc]; here != nil {
			if t.instructions++; t.instructions > maxInstructions || len(fn.Proto.Code) > maxInstructions {
				t.refuse("it has more than %d instructions", maxInstructions)
			}
			if len(t.steps) > maxSteps {
				t.refuse("it has too many branches for its number of locals")
			}
			f.path = *here
			if in, o := vm.Fetch(fn.Proto, f.pc); o != nil {
				t.operate(o)
			} else {
				t.execute(in)
			}
		}
	}
	t.frame = caller
	t.depth--
	return f
}

// jump sends rows on to the instruction at pc+1+offset, and merges them with the rows that already arrive there.
func (t *translator) jump(offset int, rows node, registers []value) {
	switch other := t.arriving[t.pc+1+offset]; {
	case rows == none:
	case offset < 0:
		t.refuse("it has a loop")
	case other == nil:
		t.arriving[t.pc+1+offset] = &path{rows, registers, t.top}
	default:
		for i := range min(len(registers), len(other.registers)) {
			other.registers[i] = t.merge(rows, registers[i], other.registers[i])
		}
		other.rows = t.or(other.rows, rows)
	}
}

// branch skips the next instruction in the rows where condition differs from wanted. The other rows go on to the
// next instruction, with ifWanted as their registers.
func (t *translator) branch(condition node, wanted bool, ifWanted []value) {
	stay, skip := t.and(t.rows, condition), t.andNot(t.rows, condition)
	if !wanted {
		stay, skip = skip, stay
	}
	t.jump(0, stay, ifWanted)
	t.jump(1, skip, slices.Clone(t.registers))
}

func (t *translator) execute(in vm.Instruction) {
	r := t.registers
	switch in.Op {
	case lua.OP_JMP:
		t.jump(in.Offset(), t.rows, r)
	case lua.OP_EQ:
		t.branch(t.equal(t.operand(in.B), t.operand(in.C)), in.A != 0, r)
	case lua.OP_LT, lua.OP_LE:
		t.branch(t.apply(operations[in.Op], t.number(t.operand(in.B)), t.number(t.operand(in.C))), in.A != 0, r)
	case lua.OP_TEST:
		t.branch(r[in.A].truthy, in.C != 0, r)
	case lua.OP_TESTSET:
		ifWanted := slices.Clone(r)
		ifWanted[in.A] = r[in.B]
		t.branch(r[in.B].truthy, in.C != 0, ifWanted)
	case lua.OP_LOADBOOL:
		r[in.A] = t.constantValue(lua.LBool(in.B != 0))
		t.jump(min(in.C, 1), t.rows, r)
	case lua.OP_RETURN:
		t.leave(t.span(in.A, in.B), false)
	case lua.OP_TAILCALL:
		t.leave(t.call(r[in.A], t.span(in.A+1, in.B)))
	default:
		t.compute(in)
		t.jump(0, t.rows, t.registers)
	}
}

var operations = map[int]op{
	lua.OP_ADD: opAdd, lua.OP_SUB: opSubtract, lua.OP_MUL: opMultiply, lua.OP_DIV: opDivide,
	lua.OP_MOD: opModulo, lua.OP_POW: opPower, lua.OP_LT: opLess, lua.OP_LE: opLessEqual,
}

var obstacles = map[int]string{
	lua.OP_SETGLOBAL: "it sets a global", lua.OP_SETUPVAL: "it sets an outer variable",
	lua.OP_NEWTABLE: "it makes a table", lua.OP_CLOSURE: "it makes a function", lua.OP_SELF: "it calls a method",
	lua.OP_LEN:     "it takes a length",
	lua.OP_FORPREP: "it has a loop", lua.OP_FORLOOP: "it has a loop", lua.OP_TFORLOOP: "it has a loop",
}

// compute translates an instruction that does not branch.
func (t *translator) compute(in vm.Instruction) {
	switch r := t.registers; in.Op {
	case lua.OP_NOP, lua.OP_CLOSE:
	case lua.OP_MOVE, lua.OP_MOVEN: // the moves that follow a MOVEN are instructions too
		r[in.A] = r[in.B]
	case lua.OP_LOADK:
		r[in.A] = t.constantValue(t.fn.Proto.Constants[in.Wide()])
	case lua.OP_LOADNIL:
		for i := in.A; i <= in.B; i++ {
			r[i] = nilValue
		}
	case lua.OP_GETUPVAL:
		r[in.A] = t.outside(source{upvalue: t.fn.Upvalues[in.B]})
	case lua.OP_GETGLOBAL:
		r[in.A] = t.outside(source{holder: t.fn.Env, key: t.fn.Proto.Constants[in.Wide()]})
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		r[in.A] = t.index(r[in.B], t.key(in.C))
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		t.assign(r[in.A], t.key(in.B), t.operand(in.C))
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		r[in.A] = numberValue(t.apply(operations[in.Op], t.number(t.operand(in.B)), t.number(t.operand(in.C))))
	case lua.OP_UNM:
		r[in.A] = numberValue(t.apply(opNegate, t.number(t.operand(in.B)), none))
	case lua.OP_NOT:
		r[in.A] = boolValue(t.not(r[in.B].truthy))
	case lua.OP_CALL:
		results, uneven := t.call(r[in.A], t.span(in.A+1, in.B))
		t.keep(in.A, in.C-1, results, uneven)
	default:
		t.refuse("%s", cmp.Or(obstacles[in.Op], "it does more than arithmetic on fields"))
	}
}

// operand returns a register or a constant.
func (t *translator) operand(n int) value {
	if n >= vm.FirstConstant {
		return t.constantValue(t.fn.Proto.Constants[n-vm.FirstConstant])
	}
	return t.registers[n]
}

// span returns count-1 registers from first on, or with a count of 0 those up to the top.
func (t *translator) span(first, count int) []value {
	if count == 0 {
		return t.registers[first:t.top]
	}
	return t.registers[first : first+count-1]
}

// keep puts a call's results in registers: as many as wanted, or all if that is negative.
func (t *translator) keep(first, wanted int, results []value, uneven bool) {
	if wanted < 0 {
		if wanted = len(results); uneven {
			t.refuse("it passes on the results of a function that returns now more and now fewer")
		}
	}
	t.top = first + wanted
	t.registers = padded(t.registers, t.top)
	copy(t.registers[first:t.top], padded(results, wanted))
}

func padded(values []value, n int) []value {
	return append(slices.Clip(values), slices.Repeat([]value{nilValue}, max(n-len(values), 0))...)
}

// leave returns values from the present function, in the present rows.
func (t *translator) leave(values []value, uneven bool) {
	if t.uneven = t.uneven || uneven || t.returned && len(values) != len(t.results); !t.returned {
		t.results, t.returned = slices.Clone(values), true
		return
	}
	t.results = padded(t.results, len(values))
	for i, v := range padded(values, len(t.results)) {
		t.results[i] = t.merge(t.rows, v, t.results[i])
	}
}
