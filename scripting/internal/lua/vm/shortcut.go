package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Object is implemented by the Value of a userdata whose __index and __newindex a [Shortcut] may bypass. Get and
// Set must do exactly what those metamethods do, and must leave the Lua stack unchanged.
type Object interface {
	Get(L *lua.LState, name string) lua.LValue
	Set(L *lua.LState, name string, value lua.LValue)
}

// Peeker is implemented by the Value of a userdata whose members can be read without calling a function, and
// are changed only by Go code or by a script's assignment.
type Peeker interface {
	// Peek returns what indexing the userdata would return, or Go's nil if getting the member takes more than a
	// plain read.
	Peek(name string) lua.LValue
}

// Shortcut is a copy of a hot function that reaches the fields of an [Object]
// without the call of a metamethod, which costs ten times the access itself.
//
// The meter is called before every instruction, so the meter can do an instruction's work. In the copy, `a.b`, `a.b
// = c` and the read of a global are NOPs. The meter carries out a whole sequence of those accesses at once, with
// the arithmetic between them. Results, errors, lines and the count of instructions are the same as in the
// original.
type Shortcut struct {
	fn       *lua.LFunction
	accesses []access // by instruction
}

// An access is a field access that a Shortcut has replaced. The zero value stands for any other
// instruction.
type access struct {
	constant lua.LValue // the key, if it is not in a register
	key      int        // or else that register
	object   int        // a register, or inGlobals
	value    int        // the operand that is written, or the register that is read into
	isWrite  bool
	replaces bool
}

const inGlobals = -1

// NewShortcut copies a function. The copy shares the original's upvalues.
func NewShortcut(original *lua.LFunction) *Shortcut {
	fn := *original
	s := &Shortcut{fn: &fn}
	if fn.IsG {
		return s
	}
	proto := *fn.Proto
	proto.Code = slices.Clone(proto.Code)
	fn.Proto, s.accesses = &proto, make([]access, len(proto.Code))
	for pc, code := range proto.Code {
		if a := newAccess(&proto, Decode(code)); a.replaces {
			s.accesses[pc], proto.Code[pc] = a, encode(lua.OP_NOP, 0, 0)
		}
	}
	return s
}

func newAccess(proto *lua.FunctionProto, in Instruction) (a access) {
	switch in.Op {
	case lua.OP_GETGLOBAL:
		a = access{key: FirstConstant + in.Wide(), object: inGlobals, value: in.A, replaces: true}
	case lua.OP_GETTABLEKS:
		a = access{key: in.C, object: in.B, value: in.A, replaces: true}
	case lua.OP_SETTABLEKS:
		a = access{key: in.B, object: in.A, value: in.C, isWrite: true, replaces: true}
	}
	if a.key >= FirstConstant {
		a.constant = proto.Constants[a.key-FirstConstant]
	}
	return a
}

// Enter returns the copied function, which L may call until this run ends or enters another shortcut. The copy must
// never be handed to a script.
func (s *Shortcut) Enter(L *lua.LState) *lua.LFunction {
	stateOf(L).meter.shortcut = s
	return s.fn
}

// onShortcut carries out the replaced access at the current instruction, and the accesses and simple arithmetic
// that directly follow it.
func onShortcut(t *thread, f *frame) {
	m := &t.state.meter
	s := m.shortcut
	if s == nil || f.Fn != s.fn || !s.accesses[f.Pc-1].replaces {
		return
	}
	for {
		s.accesses[f.Pc-1].perform(t, f)
		for !s.accesses[f.Pc].replaces { // f.Pc stays in range, because every function ends with a return.
			if m.left <= 0 || !t.calculate(f, Decode(f.Fn.Proto.Code[f.Pc])) {
				return
			}
			f.Pc++
			m.left--
		}
		f.Pc++
		t.charge(1)
	}
}

// calculate does an instruction if it loads a constant, or is + - * or / on numbers.
func (t *thread) calculate(f *frame, in Instruction) bool {
	if in.Op == lua.OP_LOADK {
		t.setRegister(f, in.A, f.Fn.Proto.Constants[in.Wide()])
		return true
	}
	if in.Op < lua.OP_ADD || in.Op > lua.OP_DIV {
		return false
	}
	x, isNumber := t.operand(f, in.B).(lua.LNumber)
	y, both := t.operand(f, in.C).(lua.LNumber)
	if !isNumber || !both {
		return false
	}
	switch in.Op {
	case lua.OP_ADD:
		x += y
	case lua.OP_SUB:
		x -= y
	case lua.OP_MUL:
		x *= y
	default:
		x /= y
	}
	t.setRegister(f, in.A, t.numbers.LNumber2I(x))
	return true
}

func (a *access) perform(t *thread, f *frame) {
	target, key := lua.LValue(f.Fn.Env), a.constant
	if a.object != inGlobals {
		target = t.reg.array[f.LocalBase+a.object]
	}
	if key == nil {
		key = t.reg.array[f.LocalBase+a.key]
	}
	name := string(key.(lua.LString))
	var object Object
	if userdata, ok := target.(*lua.LUserData); ok && len(name) < hashedPerOne {
		object, _ = userdata.Value.(Object)
	}
	switch {
	case a.isWrite && object != nil:
		object.Set(t.l, name, t.operand(f, a.value))
	case a.isWrite:
		t.beforeSet(target, key, t.operand(f, a.value))
		t.l.SetField(target, name, t.operand(f, a.value))
	case object != nil:
		t.setRegister(f, a.value, object.Get(t.l, name))
	default:
		t.setRegister(f, a.value, t.readField(target, key, name))
	}
}

func (t *thread) readField(target, key lua.LValue, name string) lua.LValue {
	if table, isTable := target.(*lua.LTable); isTable && len(name) < hashedPerOne {
		if value := contents(table).strdict[name]; value != nil {
			return value
		}
	}
	t.beforeGet(target, key)
	return t.l.GetField(target, name)
}

func (t *thread) setRegister(f *frame, n int, value lua.LValue) {
	if f.LocalBase+n >= t.reg.top {
		t.l.SetTop(n + 1)
	}
	t.reg.array[f.LocalBase+n] = value
}
