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
// In the copy, `a.b`, `a.b = c` and the read of a global are instructions that do
// nothing, and the meter does a whole row of them at once. Results, errors, lines
// and the count of instructions stay those of the original.
type Shortcut struct {
	fn       *lua.LFunction
	original *lua.FunctionProto
	accesses []access // by instruction
}

// An access is a replaced instruction. Its zero value stands for any other.
type access struct {
	key     lua.LValue
	name    string // the key
	object  int    // a register, or inGlobals
	value   int    // the operand that is written, or the register that is read into
	isWrite bool
}

const inGlobals = -1

// NewShortcut copies a function. The copy shares the original's upvalues.
func NewShortcut(original *lua.LFunction) *Shortcut {
	fn := *original
	s := &Shortcut{fn: &fn, original: fn.Proto}
	if fn.IsG {
		return s
	}
	proto := *fn.Proto
	proto.Code = slices.Clone(proto.Code)
	fn.Proto, s.accesses = &proto, make([]access, len(proto.Code))
	for pc, code := range proto.Code {
		if a := newAccess(&proto, Decode(code)); a.key != nil && len(a.name) < hashedPerOne {
			s.accesses[pc], proto.Code[pc] = a, encode(lua.OP_NOP, 0, 0)
		}
	}
	return s
}

func newAccess(proto *lua.FunctionProto, in Instruction) (a access) {
	switch {
	case in.Op == lua.OP_GETGLOBAL:
		a = access{key: proto.Constants[in.Wide()], object: inGlobals, value: in.A}
	case in.Op == lua.OP_GETTABLEKS && in.C >= FirstConstant:
		a = access{key: proto.Constants[in.C-FirstConstant], object: in.B, value: in.A}
	case in.Op == lua.OP_SETTABLEKS && in.B >= FirstConstant:
		a = access{key: proto.Constants[in.B-FirstConstant], object: in.A, value: in.C, isWrite: true}
	}
	name, _ := a.key.(lua.LString)
	a.name = string(name)
	return a
}

// Enter returns the copy, which L may call until this run ends or enters another
// shortcut. It must never reach a script.
func (s *Shortcut) Enter(L *lua.LState) *lua.LFunction {
	stateOf(L).meter.shortcut = s
	return s.fn
}

// onShortcut does the work of the replaced instructions from here on.
func onShortcut(t *sensor, f *frame, _ uint32) {
	s := t.state.meter.shortcut
	if s == nil || f.Fn != s.fn || s.accesses[f.Pc-1].key == nil {
		return
	}
	for {
		s.accesses[f.Pc-1].perform(t, f)
		if s.accesses[f.Pc].key == nil { // A function ends with a return.
			return
		}
		f.Pc++
		t.charge(1)
	}
}

func (a *access) perform(t *sensor, f *frame) {
	var target lua.LValue = f.Fn.Env
	if a.object != inGlobals {
		target = t.reg.array[f.LocalBase+a.object]
	}
	var object Object
	if userdata, ok := target.(*lua.LUserData); ok {
		object, _ = userdata.Value.(Object)
	}
	switch {
	case a.isWrite && object != nil:
		object.Set(t.l, a.name, t.operand(f, a.value))
	case a.isWrite:
		t.beforeSet(target, a.key, t.operand(f, a.value))
		t.l.SetField(target, a.name, t.operand(f, a.value))
	case object != nil:
		t.setRegister(f, a.value, object.Get(t.l, a.name))
	default:
		t.beforeGet(target, a.key)
		t.setRegister(f, a.value, t.l.GetField(target, a.name))
	}
}

func (t *sensor) setRegister(f *frame, n int, value lua.LValue) {
	if f.LocalBase+n >= t.reg.top {
		t.l.SetTop(n + 1)
	}
	t.reg.array[f.LocalBase+n] = value
}
