package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// catchCost is the charge for a caught error: unwinding is far slower than an instruction.
const catchCost = 100

// protect calls body with the top nargs values, and leaves its results on the
// stack. If body panics, caught gets the value while the failed frames are
// still there to be read, and the stack is left without results.
//
// gopher-lua's PCall closes either all open upvalues or none (its issue 448).
// This asks for none, then closes those of the frames that unwind.
func protect(L *lua.LState, nargs int, body lua.LGFunction, caught func(recovered any)) {
	t := inside(L)
	defer func(outer bool) { t.hasErrorFunc = outer }(t.hasErrorFunc)
	t.hasErrorFunc = true
	entered := false
	L.Insert(L.NewFunction(func(L *lua.LState) int {
		entered = true
		base := t.currentFrame.LocalBase
		defer func() {
			if recovered := recover(); recovered != nil {
				t.closeUpvalues(base)
				caught(recovered)
				// PCall unwinds the stack. Having a trace keeps it from making one.
				panic(&lua.ApiError{Object: lua.LNil, StackTrace: "unused"})
			}
		}()
		return body(L)
	}), L.GetTop()-nargs+1)
	if err := L.PCall(nargs, lua.MultRet, nil); err != nil && !entered {
		caught(err) // The stack had no room for the call.
	}
}

// try calls the function that is below the top nargs values. It returns the
// value of its error, or Go's nil.
func (s *State) try(L *lua.LState, nargs int) (thrown lua.LValue) {
	protect(L, nargs+1, func(L *lua.LState) int {
		L.Call(nargs, lua.MultRet)
		return L.GetTop()
	}, func(recovered any) {
		thrown = lua.LString(fmt.Sprintf("%v: %v", ErrPanic, recovered))
		if failure, ok := recovered.(*lua.ApiError); ok {
			thrown = failure.Object
		}
	})
	if thrown != nil {
		Charge(L, catchCost)
	}
	s.meter.passOnOverrun(L)
	return thrown
}

func (s *State) pcall(L *lua.LState) int {
	L.CheckAny(1)
	return outcome(L, s.try(L, L.GetTop()-1))
}

func (s *State) xpcall(L *lua.LState) int {
	handler := L.CheckFunction(2)
	L.Remove(2)
	thrown := s.try(L, L.GetTop()-1)
	if thrown != nil {
		L.Push(handler)
		L.Push(thrown)
		if thrown = s.try(L, 1); thrown == nil {
			thrown = L.Get(1)
		}
	}
	return outcome(L, thrown)
}

// outcome returns true and what is on the stack, or false and the error.
func outcome(L *lua.LState, thrown lua.LValue) int {
	if thrown != nil {
		L.Push(lua.LFalse)
		L.Push(thrown)
		return 2
	}
	L.Insert(lua.LTrue, 1)
	return L.GetTop()
}

// throw is Lua's error. gopher-lua's counts levels from the wrong frame.
func throw(L *lua.LState) int {
	value := L.Get(1)
	if text, ok := value.(lua.LString); ok {
		if file, line := position(L, L.OptInt(2, 1)); file != "" {
			value = lua.LString(fmt.Sprintf("%s:%d: %s", file, line, string(text)))
		}
	}
	L.Error(value, 0)
	return 0
}

func raisef(L *lua.LState, format string, args ...any) { Raise(L, fmt.Errorf(format, args...)) }
