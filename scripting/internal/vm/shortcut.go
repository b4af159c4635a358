package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Object is the Value of a userdata whose __index and __newindex a [Shortcut] may
// go around. Its methods must do just what those do, and leave the stack as it is.
type Object interface {
	Get(L *lua.LState, name string) lua.LValue
	Set(L *lua.LState, name string, value lua.LValue)
}

// Shortcut is a copy of a hot function that reaches the fields of an [Object]
// without the call of a metamethod, which costs ten times the access itself.
//
// The meter is asked before every instruction, so it can do an instruction's work.
// In the copy, `a.b = c` is an instruction that does nothing, and `a.b` one that
// fetches an extra upvalue, where the meter has just left the answer. Results,
// errors, lines and the count of instructions stay those of the original.
type Shortcut struct {
	fn       *lua.LFunction
	accesses []access // by instruction
	answer   lua.Upvalue
	l        *lua.LState
}

// An access is a replaced instruction. Its zero value stands for any other.
type access struct {
	object     int // an index of the stack
	key, value operand
	isWrite    bool
}

// An operand is a constant, or else an index of the stack.
type operand struct {
	constant lua.LValue
	index    int
}

func newOperand(proto *lua.FunctionProto, n int) operand {
	if n >= FirstConstant {
		return operand{constant: proto.Constants[n-FirstConstant]}
	}
	return operand{index: n + 1}
}

func (o *operand) get(L *lua.LState) lua.LValue {
	if o.index == 0 {
		return o.constant
	}
	return L.Get(o.index)
}

// NewShortcut copies a function. The copy shares the original's upvalues.
func NewShortcut(original *lua.LFunction) *Shortcut {
	fn := *original
	s := &Shortcut{fn: &fn}
	if fn.IsG {
		return s
	}
	proto := *fn.Proto
	proto.Code = slices.Clone(proto.Code)
	fn.Proto, fn.Upvalues = &proto, append(slices.Clone(fn.Upvalues), &s.answer)
	s.accesses = make([]access, len(proto.Code))
	for pc, instruction := range proto.Code {
		switch in := Decode(instruction); in.Op {
		case lua.OP_GETTABLEKS:
			s.accesses[pc] = access{object: in.B + 1, key: newOperand(&proto, in.C)}
			proto.Code[pc] = encode(lua.OP_GETUPVAL, in.A, len(original.Upvalues))
		case lua.OP_SETTABLEKS:
			s.accesses[pc] = access{in.A + 1, newOperand(&proto, in.B), newOperand(&proto, in.C), true}
			proto.Code[pc] = encode(lua.OP_NOP, 0, 0)
		}
	}
	return s
}

// Enter returns the copy, which L may call until this run ends or enters another
// shortcut. It must never reach a script.
func (s *Shortcut) Enter(L *lua.LState) *lua.LFunction {
	s.l, stateOf(L).meter.shortcut = L, s
	return s.fn
}

// step does the work of the instruction that is about to run, if it was replaced.
func (s *Shortcut) step() {
	if f := inside(s.l).currentFrame; f.Fn == s.fn {
		if a := &s.accesses[f.Pc-1]; a.object != 0 {
			s.perform(a)
		}
	}
}

func (s *Shortcut) perform(a *access) {
	L := s.l
	target, name := L.Get(a.object), string(a.key.get(L).(lua.LString))
	var object Object
	if userdata, ok := target.(*lua.LUserData); ok {
		object, _ = userdata.Value.(Object)
	}
	switch {
	case a.isWrite && object != nil:
		object.Set(L, name, a.value.get(L))
	case a.isWrite:
		L.SetField(target, name, a.value.get(L))
	case object != nil:
		s.answer.SetValue(object.Get(L, name))
	default:
		s.answer.SetValue(L.GetField(target, name))
	}
}
