package vm

// This file has the usual cases of the instructions that call and return, for runStretch.

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// call runs a Go function, or enters a Lua function. Its result is as for perform: it leaves to the VM a call that
// needs a metamethod, a "...", a surcharge or more room. The tail call of a Go function is an ordinary call, which
// the return instruction after it completes.
func (t *thread) call(f *frame, s *step) *step {
	r, base := t.reg, f.LocalBase+int(s.a)
	fn, isFunction := r.array[base].(*lua.LFunction)
	args, isFew := r.count(base+1, s.b)
	switch {
	case !isFunction || !isFew || r.hasGrown() || t.stack.calls.isFull():
		return nil
	case !fn.IsG:
		if int(s.op) == lua.OP_TAILCALL || !r.prepare(fn.Proto, base+1, args) {
			return nil
		}
		return t.push(fn, base, base+1, args, int(s.c)-1).nextStep()
	case len(fn.Upvalues) == 1 && (s.c == 0 || s.c == 2) && t.calculate(fn, base, args):
		return s.next
	}
	r.setTop(base + 1 + args)
	callee := t.push(fn, base, base+1, args, int(s.c)-1)
	results := fn.GFunction(t.l)
	t.finish(callee, r.top-results, results)
	return s.next
}

func (c *callStack) isFull() bool { return c.sp == len(c.array) }

// push starts a call whose arguments are in the registers from first on, and whose results will go to base.
func (t *thread) push(fn *lua.LFunction, base, first, args, wanted int) *frame {
	calls := t.stack.calls
	f := &calls.array[calls.sp]
	f.Idx, f.Fn, f.Parent, f.Pc, f.TailCall = calls.sp, fn, t.currentFrame, 0, 0
	f.Base, f.LocalBase, f.ReturnBase, f.NArgs, f.NRet = base, first, base, args, wanted
	calls.sp++
	t.currentFrame = f
	return f
}

// calculate puts the result of a pure function in the function's register, without a call, if it can.
func (t *thread) calculate(fn *lua.LFunction, base, args int) bool {
	pure := numeric.PureOf(fn)
	if pure == nil || pure.IsCharged || args == 0 {
		return false
	}
	var z float64
	switch x, y, ok := bothNumbers(t.reg.array[base+1], t.reg.array[base+args]); {
	case ok && args == 1 && pure.One != nil:
		z = pure.One(x)
	case ok && args == 2 && pure.Two != nil:
		z = pure.Two(x, y)
	default:
		return false
	}
	if math.IsNaN(z) {
		return false
	}
	t.reg.array[base] = t.box(z)
	t.reg.setTop(base + 1)
	return true
}

// returnsToCall reports whether a call instruction made the frame. The return of any other frame has to end a loop
// of the VM.
func (f *frame) returnsToCall() bool {
	return f.Parent.isScript() && int(f.Parent.Fn.Proto.Code[f.Parent.Pc-1]>>opcodeShift) == lua.OP_CALL
}

// leave returns from a Lua function. It returns false, and changes nothing, if that needs a surcharge.
func (t *thread) leave(f *frame, s *step) bool {
	first, proto := f.LocalBase+int(s.a), f.Fn.Proto
	results, isFew := t.reg.count(first, s.b)
	if !isFew || t.reg.hasGrown() {
		return false
	}
	t.charge(int(proto.NumUsedRegisters) / clearedPerOne)
	if len(proto.FunctionPrototypes) > 0 { // Only a function that makes closures has upvalues to close.
		onClose(t, f, s.code)
		t.closeUpvalues(f.LocalBase)
	}
	t.finish(f, first, results)
	return true
}

// finish ends the current call, and moves its results from the register first on to where the caller expects them.
func (t *thread) finish(f *frame, first, results int) {
	r, wanted := t.reg, f.NRet
	if wanted == lua.MultRet {
		wanted = results
	}
	results = min(results, r.top-first)
	for i := range wanted {
		value := lua.LNil
		if i < results {
			value = r.array[first+i]
		}
		r.array[f.ReturnBase+i] = value
	}
	r.setTop(f.ReturnBase + wanted)
	t.stack.calls.sp--
	t.currentFrame = f.Parent
}

// count returns how many values the operand B of a call or a return stands for, from the register first on, and
// whether they are too few for a surcharge.
func (r *registers) count(first int, b uint16) (values int, isFew bool) {
	if b != 0 {
		return int(b) - 1, true
	}
	return r.top - first, r.top-first+1 < valuesPerOne
}

// prepare sets up the registers of a Lua function from base on, unless it takes "..." or they do not fit.
func (r *registers) prepare(proto *lua.FunctionProto, base, args int) bool {
	top := base + int(proto.NumUsedRegisters)
	if proto.IsVarArg != 0 || top > len(r.array) {
		return false
	}
	for i := base + min(args, int(proto.NumParameters)); i < top; i++ {
		r.array[i] = lua.LNil
	}
	r.setTop(top)
	return true
}

// hasGrown reports whether the VM has added registers that registersGrew has yet to count.
func (r *registers) hasGrown() bool { return len(r.array) != r.growBy }

// cover raises the top above a register that has been written.
func (r *registers) cover(register int) {
	if register >= r.top {
		r.top = register + 1
	}
}

// setTop moves the top, and clears the registers that it gives up, so that they keep nothing alive.
func (r *registers) setTop(top int) {
	for i := top; i < r.top; i++ {
		r.array[i] = nil
	}
	r.top = top
}
