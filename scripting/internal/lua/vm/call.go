package vm

// This file has the usual cases of the instructions that call and return, for runStretch.

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// Call is L.Call, and takes about half as long for a short Lua function.
func Call(L *lua.LState, args, results int) { threadOf(L).callFromGo(args, results) }

func (t *thread) callFromGo(args, results int) {
	base := t.reg.top - args - 1
	fn, isFunction := t.reg.array[base].(*lua.LFunction)
	hasRoom := base+results <= len(t.reg.array) && !t.stack.calls.isFull()
	if !isFunction || fn.IsG || !hasRoom || !t.reg.canPrepare(fn.Proto, base+1) {
		t.l.Call(args, results)
		return
	}
	t.reg.prepare(fn.Proto, base+1, args)
	t.mainLoop(t.l, t.push(fn, base, base+1, args, results))
}

// callHandler calls a metamethod for one result.
func (t *thread) callHandler(handler *lua.LFunction, a, b lua.LValue) lua.LValue {
	t.callFromGo(result(t.l, handler, a, b)-1, 1)
	value := t.reg.array[t.reg.top-1]
	t.reg.setTop(t.reg.top - 1)
	return value
}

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
	case !fn.IsG && !r.canPrepare(fn.Proto, base+1):
		return nil
	case !fn.IsG && int(s.op) == lua.OP_TAILCALL:
		t.beforeLeaving(f)
		t.replace(f, fn, base, args)
		return f.nextStep()
	case !fn.IsG:
		r.prepare(fn.Proto, base+1, args)
		return t.push(fn, base, base+1, args, int(s.c)-1).nextStep()
	case len(fn.Upvalues) == 1 && (s.c == 0 || s.c == 2) && t.calculate(fn, base, args):
		return s.next
	}
	r.setTop(base + 1 + args)
	callee := t.push(fn, base, base+1, args, int(s.c)-1)
	results := fn.GFunction(t.l)
	t.finish(callee, r.top-results, results)
	if int(s.op) == lua.OP_TAILCALL { // The return is part of the tail call, so its charge is made up for.
		t.state.meter.left += int64(1 + results/valuesPerOne)
	}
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

// replace makes the current frame that of a tail call, whose function is in the register base.
func (t *thread) replace(f *frame, fn *lua.LFunction, base, args int) {
	for i := range 1 + args {
		t.reg.array[f.Base+i] = t.reg.array[base+i]
	}
	f.Fn, f.Pc, f.LocalBase, f.NArgs = fn, 0, f.Base+1, args
	f.TailCall++
	t.reg.prepare(fn.Proto, f.LocalBase, args)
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
	first := f.LocalBase + int(s.a)
	results, isFew := t.reg.count(first, s.b)
	if !isFew || t.reg.hasGrown() {
		return false
	}
	t.beforeLeaving(f)
	t.finish(f, first, results)
	return true
}

// beforeLeaving charges for clearing a Lua function's registers, and closes its upvalues.
func (t *thread) beforeLeaving(f *frame) {
	t.charge(int(f.Fn.Proto.NumUsedRegisters) / clearedPerOne)
	if len(f.Fn.Proto.FunctionPrototypes) > 0 { // Only a function that makes closures has upvalues to close.
		onClose(t, f, 0)
		t.closeUpvalues(f.LocalBase)
	}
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
