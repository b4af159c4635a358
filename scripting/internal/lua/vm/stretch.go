package vm

// Going back and forth between the VM and the meter costs several times what a common instruction does. So the
// meter carries out whole stretches of instructions, and leaves to the VM those that are rare or need its help.
// Each instruction leaves the frames, the registers in use and their top as the VM would.

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

// loopState is how many registers a for loop keeps before its variables.
const loopState = 3

// arithmeticEvents has the names of the metamethods for the opcodes from OP_ADD on.
var arithmeticEvents = [...]string{"__add", "__sub", "__mul", "__div"}

// startWithStretch makes every call from Go begin with a stretch. A short function then ends without the VM's loop.
func (t *thread) startWithStretch() {
	loop := t.mainLoop
	t.mainLoop = func(L *lua.LState, called *frame) {
		if !called.Fn.IsG {
			t.runStretch(called)
		}
		if t.stack.calls.sp > called.Idx {
			loop(L, called)
		}
	}
}

// runStretch carries out and counts instructions from the current frame's Pc on. It ends before an instruction that
// is left to the VM, or after the frame called has returned. That frame is nil inside the VM's loop.
func (t *thread) runStretch(called *frame) {
	m := &t.state.meter
	for s := t.currentFrame.nextStep(); s != nil; {
		s = t.runSimple(s)
		f := t.currentFrame
		f.Pc = int(s.pc) + 1
		if m.left--; m.left < 0 {
			t.runOut()
			m.left++ // The instruction starts over, and is counted again.
			continue
		}
		if int(s.op) == lua.OP_RETURN && (f == called || f.returnsToCall()) && t.leave(f, s) {
			if f == called {
				return
			}
			s = f.Parent.nextStep()
		} else if s = t.perform(f, s); s == nil {
			f.Pc-- // The VM fetches the instruction, and the meter counts it again.
			m.left++
		}
	}
}

// perform carries out an instruction that runSimple has left, and returns the next. It returns nil, and changes
// nothing, if the instruction is left to the VM.
func (t *thread) perform(f *frame, s *step) *step {
	r, a := t.reg.array[f.LocalBase:], int(s.a) // Any call may move the registers, and outdate r.
	switch int(s.op) {
	case lua.OP_CALL, lua.OP_TAILCALL:
		return t.call(f, s)
	case lua.OP_GETTABLEKS:
		t.setRegister(f, a, t.getField(r[s.b], s.operandC(r)))
	case lua.OP_GETGLOBAL:
		t.setRegister(f, a, t.getField(f.Fn.Env, *s.constantB))
	case lua.OP_SELF:
		object := r[s.b]
		t.setRegister(f, a, t.getField(object, s.operandC(r)))
		t.setRegister(f, a+1, object)
	case lua.OP_GETTABLE:
		t.setRegister(f, a, t.get(r[s.b], s.operandC(r)))
	case lua.OP_SETTABLE:
		t.set(r[a], s.operandB(r), s.operandC(r))
	case lua.OP_SETGLOBAL:
		t.set(f.Fn.Env, *s.constantB, r[a])
	case lua.OP_NEWTABLE:
		t.setRegister(f, a, t.newTable(int(s.b), int(s.c)))
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		if t.compare(int(s.op), s.operandB(r), s.operandC(r)) != (a != 0) {
			return s.skip
		}
	case opOperator, opExactAdd, opExactSubtract, opExactMultiply, opExactModulo, opFloorDivide:
		t.setRegister(f, a, t.apply(f, s.operation, s.operandB(r), s.operandC(r)))
	case lua.OP_MOD:
		x, y, ok := bothNumbers(s.operandB(r), s.operandC(r))
		if !ok {
			return nil
		}
		t.beforeModulo(x, y)
		t.setRegister(f, a, t.number(numeric.Modulo(x, y)))
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV:
		x, y := s.operandB(r), s.operandC(r)
		handler, has := t.metamethod(x, arithmeticEvents[int(s.op)-lua.OP_ADD]).(*lua.LFunction)
		if !has || textLength(x)+textLength(y) > 0 {
			return nil
		}
		t.setRegister(f, a, t.callHandler(handler, x, y))
	case lua.OP_LEN:
		table, isTable := s.operandB(r).(*lua.LTable)
		if !isTable || t.metamethod(table, "__len") != nil {
			return nil
		}
		t.trim(contents(table))
		t.setRegister(f, a, t.number(float64(table.Len())))
	case lua.OP_FORPREP:
		t.setRegister(f, a, t.number(float64(r[a].(lua.LNumber)-r[a+2].(lua.LNumber))))
	case lua.OP_FORLOOP: // The loop has ended.
		t.reg.setTop(f.LocalBase + a + 1)
		return f.nextStep()
	case lua.OP_TFORLOOP:
		return t.iterate(f, s)
	default:
		return nil
	}
	return s.next
}

func (t *thread) setRegister(f *frame, n int, value lua.LValue) {
	t.reg.array[f.LocalBase+n] = value
	t.reg.cover(f.LocalBase + n)
}

func bothNumbers(a, b lua.LValue) (x, y float64, ok bool) {
	first, isNumber := a.(lua.LNumber)
	second, both := b.(lua.LNumber)
	return float64(first), float64(second), isNumber && both
}

// iterate takes one step of a generic for over pairs or ipairs of a table, without calling the iterator. Its result
// is as for perform.
func (t *thread) iterate(f *frame, s *step) (next *step) {
	base := f.LocalBase + int(s.a)
	iterator, _ := t.reg.array[base].(*lua.LFunction)
	table, isTable := t.reg.array[base+1].(*lua.LTable)
	key, value := t.reg.array[base+2], lua.LNil
	switch index, isNumber := key.(lua.LNumber); {
	case isTable && iterator == t.state.library.Next:
		key, value = t.next(table, key)
	case isTable && iterator == t.state.library.NextItem && isNumber:
		key = t.number(float64(index + 1))
		if slot := contents(table).slot(index + 1); slot != nil && !stdlib.IsNil(*slot) {
			value = *slot
		} else if _, inArray := arrayIndex(key); !inArray || !stdlib.IsNil(table.Metatable) || len(contents(table).dict) > 0 {
			return nil
		}
	default:
		return nil
	}
	if stdlib.IsNil(value) {
		key, next = lua.LNil, s.skip
	} else {
		t.reg.array[base+2], next = key, s.next.next // The next instruction is the jump to the loop's body.
	}
	variables := t.reg.array[base+loopState:][:s.c]
	for i := range variables {
		variables[i], key, value = key, value, lua.LNil
	}
	t.reg.setTop(base + loopState + len(variables))
	return next
}
