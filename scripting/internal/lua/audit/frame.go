package audit

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// known is what the audit knows of a value. The zero value knows nothing.
type known struct {
	text      string    // a constant string
	variable  *Variable // it was read from an outer variable
	within    string    // it is an item, under a key that only a run shows, of the outer table with this name
	component string    // it may be the value of this component
	yields    []string  // it is an iterator that gives an entity, and then the values of these components
	method    string    // it is the method of this name
}

// outerTable returns the name of the outer table that the value is or lies in, or "".
func (k known) outerTable() string {
	if k.variable != nil && k.variable.get().Type() == lua.LTTable {
		return k.variable.Name
	}
	return k.within
}

// A capture is an upvalue. It is either a variable that outlives the rule's run, or else a local of that run.
type capture struct {
	name  string
	get   func() lua.LValue // nil for a local of the run
	local known
}

// A frame follows the registers through one function.
type frame struct {
	*auditor
	proto     *lua.FunctionProto
	upvalues  []capture
	registers [2 * vm.FirstConstant]known
	place     Place
}

func (f *frame) scan() {
	for pc := 0; pc < len(f.proto.Code); pc++ {
		f.place = Place{f.proto.SourceName, f.proto.DbgSourcePositions[pc]}
		switch in, _ := vm.Fetch(f.proto, pc); {
		case in.Op == lua.OP_CLOSURE:
			pc += f.closure(pc, in)
		case in.Op == lua.OP_SETLIST && in.C == 0:
			pc++ // The next word is data.
		case in.Op == lua.OP_JMP && in.Offset() >= 0:
			f.enterLoop(pc + 1 + in.Offset())
		default:
			f.step(in)
		}
	}
}

// enterLoop sets the variables of a generic for, which begins with a jump to its last instruction.
func (f *frame) enterLoop(target int) {
	if target >= len(f.proto.Code) {
		return
	}
	if in := vm.Decode(f.proto.Code[target]); in.Op == lua.OP_TFORLOOP {
		const loopState = 3 // The loop keeps this many values before its variables.
		variables := f.registers[in.A+loopState:][:in.C]
		clear(variables)
		for i, name := range f.registers[in.A].yields {
			if i+1 < len(variables) {
				variables[i+1].component = name
			}
		}
	}
}

func (f *frame) step(in vm.Instruction) {
	switch target := &f.registers[in.A]; in.Op {
	case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_TESTSET:
		*target = f.registers[in.B]
	case lua.OP_LOADK:
		*target = f.constant(in.Wide())
	case lua.OP_GETGLOBAL:
		name, globals := f.constant(in.Wide()).text, f.globals
		*target = f.read(Use{f.place, name}, func() lua.LValue { return globals.RawGetString(name) })
	case lua.OP_SETGLOBAL:
		f.write(f.constant(in.Wide()).text)
	case lua.OP_GETUPVAL:
		if upvalue := f.upvalues[in.B]; upvalue.get != nil {
			*target = f.read(Use{f.place, upvalue.name}, upvalue.get)
		} else {
			*target = upvalue.local
		}
	case lua.OP_SETUPVAL:
		if upvalue := f.upvalues[in.B]; upvalue.get != nil {
			f.write(upvalue.name)
		}
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		*target = f.index(f.registers[in.B], f.operand(in.C).text)
	case lua.OP_SELF:
		object, name := f.registers[in.B], f.operand(in.C).text
		*target, f.registers[in.A+1] = known{method: name, variable: f.index(object, name).variable}, object
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		f.write(target.outerTable())
		f.useField(*target, f.operand(in.B).text)
	case lua.OP_CALL, lua.OP_TAILCALL:
		f.call(in)
	case lua.OP_LOADNIL:
		clear(f.registers[in.A : max(in.A, in.B)+1])
	case lua.OP_VARARG, lua.OP_FORPREP:
		clear(f.registers[in.A:])
	case lua.OP_JMP, lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_TEST, lua.OP_RETURN, lua.OP_SETLIST, lua.OP_CLOSE, lua.OP_NOP, lua.OP_TFORLOOP:
	default:
		*target = known{}
	}
}

func (f *frame) constant(index int) known {
	text, _ := f.proto.Constants[index].(lua.LString)
	return known{text: string(text)}
}

func (f *frame) operand(n int) known {
	if n >= vm.FirstConstant {
		return f.constant(n - vm.FirstConstant)
	}
	return f.registers[n]
}

func (f *frame) write(name string) {
	if name != "" {
		f.Writes = append(f.Writes, Use{f.place, name})
	}
}

func (f *frame) useField(object known, name string) {
	if object.component != "" && name != "" {
		f.Fields = append(f.Fields, FieldUse{Use{f.place, name}, object.component})
	}
}

// index follows object[key]. The key is empty unless it is a constant string.
func (f *frame) index(object known, key string) known {
	table, v := object.outerTable(), object.variable
	switch {
	case table == "":
		f.useField(object, key)
		return known{component: key}
	case v == nil:
		return known{within: table}
	case key == "":
		f.reach(v.get())
		return known{within: table}
	}
	v.narrowed = true
	return f.read(Use{f.place, v.Name + "." + key}, func() lua.LValue { return member(v.get(), key) })
}

func (f *frame) call(in vm.Instruction) {
	callee, arguments := f.registers[in.A], slices.Clone(f.registers[in.A+1:in.A+max(in.B, 2)])
	clear(f.registers[in.A:])
	if callee.method == "Query" || callee.method == "Owned" {
		for _, name := range arguments[1:] {
			f.registers[in.A].yields = append(f.registers[in.A].yields, name.text)
		}
	}
	if callee.variable == nil {
		return
	}
	switch fn := callee.variable.get(); {
	case fn == f.globals.RawGetString("require") && arguments[0].text != "":
		f.Requires = append(f.Requires, Use{f.place, arguments[0].text})
	case f.isLibrary(fn, "table", "insert"), f.isLibrary(fn, "table", "remove"):
		f.write(arguments[0].outerTable())
	case fn.Type() == lua.LTFunction:
		f.enter(callSite{f.place, fn.(*lua.LFunction)}, arguments)
	}
}

// closure audits a function that is made during the run. It returns how many of the next words name its upvalues.
func (f *frame) closure(pc int, in vm.Instruction) int {
	inner := &frame{auditor: f.auditor, proto: f.proto.FunctionPrototypes[in.Wide()]}
	f.registers[in.A] = known{}
	for i := range int(inner.proto.NumUpvalues) {
		if source := vm.Decode(f.proto.Code[pc+1+i]); source.Op == lua.OP_GETUPVAL {
			inner.upvalues = append(inner.upvalues, f.upvalues[source.B])
		} else {
			inner.upvalues = append(inner.upvalues, capture{local: f.registers[source.B]})
		}
	}
	inner.scan()
	return len(inner.upvalues)
}
