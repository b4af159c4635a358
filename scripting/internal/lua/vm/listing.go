package vm

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"
)

// A listing is a function's code as the compiler wrote it, decoded for the meter (stretch.go). It is the last of
// the function's constants.
type listing struct{ steps []step }

// A step is one instruction of a listing.
type step struct {
	op, a                uint8
	b, c                 uint16
	pc                   int32
	code                 uint32      // the encoded instruction, or the NOP that names its Operation
	constantB, constantC *lua.LValue // nil if the operand names no constant; a wide operand counts as B
	next                 *step       // for a jump or a loop, its target
	skip                 *step       // the instruction after the next, where a test that fails goes on
	operation            *Operation
}

// These ops follow the VM's own. They are for a step whose Operation is ^ or an exact operator.
const (
	opOperator = lua.OP_NOP + 1 + iota // any but the following, whose usual cases runSimple knows
	opExactAdd
	opExactSubtract
	opExactMultiply
	opExactModulo
	opFloorDivide
)

var operatorOps = map[string]int{
	"__add": opExactAdd, "__sub": opExactSubtract, "__mul": opExactMultiply, "__mod": opExactModulo, "__idiv": opFloorDivide,
}

// Type implements lua.LValue, so that a listing can be a constant.
func (*listing) Type() lua.LValueType { return lua.LTUserData }

func (*listing) String() string { return "listing" }

func stepsOf(proto *lua.FunctionProto) []step {
	return proto.Constants[len(proto.Constants)-1].(*listing).steps
}

func (f *frame) nextStep() *step { return &stepsOf(f.Fn.Proto)[f.Pc] }

func (s *step) operandB(registers []lua.LValue) lua.LValue {
	if s.constantB != nil {
		return *s.constantB
	}
	return registers[s.b]
}

func (s *step) operandC(registers []lua.LValue) lua.LValue {
	if s.constantC != nil {
		return *s.constantC
	}
	return registers[s.c]
}

// Fetch returns an instruction of a function as the compiler wrote it, and the Operation that stands in its place
// or nil. Code that analyzes a function's bytecode must read the instructions through Fetch.
func Fetch(proto *lua.FunctionProto, pc int) (Instruction, *Operation) {
	return resolve(proto, stepsOf(proto)[pc].code)
}

func resolve(proto *lua.FunctionProto, code uint32) (Instruction, *Operation) {
	in := Decode(code)
	if in.Op != lua.OP_NOP || in.A != namesOperation {
		return in, nil
	}
	o := proto.Constants[in.Wide()].(*Operation)
	return o.Instruction, o
}

// list gives a finished function its listing. It then puts a NOP in the place of each instruction that the meter
// carries out in every case, since only at a NOP can the meter take over from the VM.
func list(proto *lua.FunctionProto) {
	l := &listing{make([]step, len(proto.Code))}
	proto.Constants = append(proto.Constants, l)
	data := 0 // how many of the next words the VM reads as part of an earlier instruction
	for pc, code := range proto.Code {
		l.steps[pc] = step{pc: int32(pc), code: code}
		if data > 0 {
			data--
			continue
		}
		switch in := l.decode(proto, pc); in.Op {
		case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_LOADK, lua.OP_GETUPVAL, lua.OP_GETGLOBAL, lua.OP_SETGLOBAL,
			lua.OP_GETTABLEKS, lua.OP_SETTABLEKS, lua.OP_SELF, lua.OP_NEWTABLE, lua.OP_FORPREP:
			proto.Code[pc] = encode(lua.OP_NOP, 0, 0)
		case lua.OP_CLOSURE:
			data = int(proto.FunctionPrototypes[in.Wide()].NumUpvalues)
		case lua.OP_SETLIST:
			if in.C == 0 {
				data = 1
			}
		case lua.OP_FORLOOP: // The compiler does not count the registers of a loop's variables.
			proto.Code[pc] = encode(lua.OP_NOP, 0, 0)
			proto.NumUsedRegisters = max(proto.NumUsedRegisters, uint8(in.A+loopState+1))
		case lua.OP_TFORLOOP:
			proto.NumUsedRegisters = max(proto.NumUsedRegisters, uint8(in.A+loopState+in.C))
		}
	}
}

// decode fills in a step from its code, and returns the instruction.
func (l *listing) decode(proto *lua.FunctionProto, pc int) Instruction {
	s := &l.steps[pc]
	in, o := resolve(proto, s.code)
	s.op, s.a, s.b, s.c, s.operation = uint8(in.Op), uint8(in.A), uint16(in.B), uint16(in.C), o
	s.next, s.skip = itemOf(l.steps, pc+1), itemOf(l.steps, pc+2)
	s.constantB, s.constantC = itemOf(proto.Constants, in.B-FirstConstant), itemOf(proto.Constants, in.C-FirstConstant)
	switch in.Op {
	case lua.OP_LOADK, lua.OP_GETGLOBAL, lua.OP_SETGLOBAL:
		s.constantB = &proto.Constants[in.Wide()]
	case lua.OP_JMP, lua.OP_FORPREP, lua.OP_FORLOOP:
		s.next = itemOf(l.steps, pc+1+in.Offset())
	case lua.OP_LOADBOOL:
		if in.C != 0 {
			s.next = s.skip
		}
	}
	if o != nil && o.operator != nil {
		s.op = uint8(cmp.Or(operatorOps[o.event], opOperator))
	}
	return in
}

// itemOf returns a pointer to an item, or nil if there is none at that index.
func itemOf[T any](items []T, i int) *T {
	if i < 0 || i >= len(items) {
		return nil
	}
	return &items[i]
}
