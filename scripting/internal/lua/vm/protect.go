package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// CatchCost is the charge for a caught error, since unwinding is far slower than an instruction.
const CatchCost = 100

// protectCost is the charge for a protected call, whether or not it fails.
const protectCost = 8

// maxHandlings is how many times xpcall calls a message handler that keeps failing. Each repeat gets the handler's
// previous error.
const maxHandlings = 200

// protect calls body with the top nargs values, and leaves body's results on the stack. If body panics, protect
// passes the recovered value to caught while the failed frames can still be read, and leaves no results.
//
// gopher-lua's PCall closes either all open upvalues or none (its issue 448), and allocates. protect closes the
// upvalues of the frames that unwind.
func protect(L *lua.LState, nargs int, body lua.LGFunction, caught func(recovered any)) {
	t := threadOf(L)
	caller, depth, base, hadErrorFunc := t.currentFrame, t.stack.calls.sp, t.reg.top-nargs, t.hasErrorFunc
	t.hasErrorFunc = true
	defer func() {
		if recovered := recover(); recovered != nil {
			t.closeUpvalues(base)
			t.state.meter.left -= unwindCost(t.currentFrame, depth)
			caught(explain(L, recovered))
			t.currentFrame, t.stack.calls.sp = caller, depth
			t.reg.setTop(base)
		}
		t.hasErrorFunc = hadErrorFunc
	}()
	if t.stack.calls.isFull() {
		L.RaiseError("stack overflow")
	}
	f := t.push(t.state.protector, base, base, nargs, lua.MultRet)
	results := body(L)
	t.finish(f, t.reg.top-results, results)
}

// throwTop raises the value on top of the stack. gopher-lua's own Panic would build a traceback first.
func throwTop(L *lua.LState) { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: L.Get(-1)}) }

// unwindCost is the charge for unwinding to a depth, and for gopher-lua's search
// for the error's line, which starts over at every Go function on top of the stack.
func unwindCost(f *frame, depth int) int64 {
	cost := 2 * max(f.Idx-depth, 0)
	for passed := 0; f != nil && f.Fn.IsG; f, passed = f.Parent, passed+1 {
		cost += 1 + passed/2
	}
	return int64(cost)
}

// try calls the function that is below the top nargs values. It returns the
// value of its error, or Go's nil.
func (s *State) try(L *lua.LState, nargs int) (thrown lua.LValue) {
	Charge(L, protectCost+nargs/valuesPerOne)
	protect(L, nargs+1, func(L *lua.LState) int {
		L.Call(nargs, lua.MultRet)
		return L.GetTop()
	}, func(recovered any) { thrown = thrownValue(recovered) })
	s.raiseFatal(L)
	if thrown != nil {
		chargeCatch(L, thrown)
	}
	return thrown
}

func thrownValue(recovered any) lua.LValue {
	if failure, ok := recovered.(*lua.ApiError); ok {
		return failure.Object
	}
	return lua.LString(fmt.Sprintf("%v: %v", ErrPanic, recovered))
}

// chargeCatch charges for a caught error and for its message, which may quote a string of any length.
func chargeCatch(L *lua.LState, thrown lua.LValue) {
	t := threadOf(L)
	t.allocate(textLength(thrown))
	t.charge(CatchCost + t.openUpvalues()/upvaluesPerOne)
}

func (s *State) pcall(L *lua.LState) int {
	if L.GetTop() == 0 {
		raisef(L, "bad argument #1 to 'pcall' (value expected)")
	}
	return outcome(L, s.try(L, L.GetTop()-1))
}

// xpcall calls the handler after unwinding, so that the handler has room even when the stack has
// overflowed. Only a debug library could see the difference from C Lua.
func (s *State) xpcall(L *lua.LState) int {
	handler := L.Get(2)
	if handler.Type() != lua.LTFunction {
		refuseArgument(L, 2, "xpcall", "function")
	}
	L.Replace(2, L.Get(1))
	L.Replace(1, handler) // On the stack, the handler stays reachable for a survey.
	thrown := s.try(L, L.GetTop()-2)
	if thrown == nil {
		L.Replace(1, lua.LTrue)
		return L.GetTop()
	}
	for range maxHandlings {
		L.Push(handler)
		L.Push(thrown)
		if thrown = s.try(L, 1); thrown == nil {
			return outcome(L, L.Get(2))
		}
	}
	return outcome(L, lua.LString("error in error handling"))
}

// outcome returns the results of a pcall: true and the values on the stack, or false and the error.
func outcome(L *lua.LState, thrown lua.LValue) int {
	if thrown != nil {
		return result(L, lua.LFalse, thrown)
	}
	L.Insert(lua.LTrue, 1)
	return L.GetTop()
}

// throw is Lua's error function. The one in gopher-lua counts levels from the wrong frame.
func throw(L *lua.LState) int {
	value := L.Get(1)
	if text, ok := value.(lua.LString); ok {
		Allocate(L, 2*len(text)) // Formatting copies it twice.
		if f := fieldsOf(L).currentFrame.caller(L.OptInt(2, 1)); f.isScript() {
			value = lua.LString(f.position()) + text
		}
	}
	L.Error(value, 0)
	return 0
}
