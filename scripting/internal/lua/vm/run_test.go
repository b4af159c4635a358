package vm_test

import (
	"errors"
	"fmt"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestAFailedRunHasACauseAndLeavesTheStateUsable(t *testing.T) {
	s := vm.New(vm.Config{})
	s.L.SetGlobal("crash", s.L.NewFunction(func(*lua.LState) int { panic("boom") }))
	s.L.SetGlobal("work", s.L.NewFunction(func(L *lua.LState) int { vm.Charge(L, budget); return 0 }))
	for source, cause := range map[string]error{
		`spin()`:                           vm.ErrOverrun,
		`return pcall(spin)`:               vm.ErrOverrun,
		`return pcall(work)`:               vm.ErrOverrun,
		`while 1 do xpcall(spin,spin) end`: vm.ErrOverrun,
		`return coroutine.resume(coroutine.create(spin))`:                     vm.ErrOverrun,
		`local function f() return f() end f()`:                               vm.ErrOverrun,
		`table.sort({1,2},spin)`:                                              vm.ErrOverrun,
		`crash()`:                                                             vm.ErrPanic,
		`local function f() f() end f()`:                                      nil,
		`coroutine.wrap(function() error({}) end)()`:                          nil,
		`local function f(...) return 1,f(...) end f(table.unpack({},1,1e4))`: nil,
	} {
		_, err := run(s, `local kept=7 function get() return kept end function spin() while 1 do end end `+source)
		failure, ok := errors.AsType[*vm.Error](err)
		if !ok || failure.File != "a.lua" || failure.Line != 1 || !errors.Is(failure.Unwrap(), cause) {
			t.Errorf("%s: got %#v, want cause %v", source, err, cause)
		}
		if got, err := run(s, `local a,b=1,2 return coroutine.wrap(get)()`); got != "7" || s.L.GetTop() != 0 {
			t.Errorf("after %s: %s, %v, with %d values on the stack", source, got, err, s.L.GetTop())
		}
	}
}

func TestErrorsCarryATraceback(t *testing.T) {
	_, err := run(vm.New(vm.Config{}), "local function inner() error('100%', 2) end\nlocal function outer() inner() end\nouter()")
	const want = "a.lua:1: in function \"inner\"\na.lua:2: in function \"outer\"\na.lua:3: in the top level"
	if e, ok := errors.AsType[*vm.Error](err); !ok || e.Line != 2 || e.Message != "100%" || e.Traceback != want {
		t.Errorf("got %#v", err)
	}
}

func TestManyCallsShareOneExactBudget(t *testing.T) {
	s := vm.New(vm.Config{})
	if _, err := run(s, `function each() end`); err != nil {
		t.Fatal(err)
	}
	each := s.L.GetGlobal("each")
	loop := func(L *lua.LState) {
		for range 1000 {
			L.Push(each)
			L.Call(0, 0)
		}
	}
	if err := s.Run(1000, loop); err != nil || s.Used() != 1000 {
		t.Errorf("used %d: %v", s.Used(), err)
	}
	if err := s.Run(999, loop); !errors.Is(err, vm.ErrOverrun) {
		t.Errorf("one instruction short: %v", err)
	}
}

func TestAnInnerRunFailsAloneButCountsForBoth(t *testing.T) {
	s := vm.New(vm.Config{})
	s.L.SetGlobal("overruns", s.L.NewFunction(func(L *lua.LState) int {
		_, err := s.Call(budget/4, L.Get(1))
		L.Push(lua.LBool(errors.Is(err, vm.ErrOverrun)))
		return 1
	}))
	const spin = `overruns(function() while 1 do end end)`
	if got, err := run(s, `return `+spin+`,coroutine.wrap(function() return `+spin+` end)()`); got != "true,true" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := run(s, `for i=1,5 do `+spin+` end`); !errors.Is(err, vm.ErrOverrun) {
		t.Errorf("five quarters of the budget: %v", err)
	}
}

func Example() {
	chunk, _ := vm.Compile("game.lua", `print("half", 6/2) return {"first", z = 1, a = 2}`)
	s := vm.New(vm.Config{Print: func(line string) { fmt.Println(line) }})
	defer s.Close()
	results, _ := s.Call(1000, s.Load(chunk))
	for key, value := range vm.Pairs(results[0].(*lua.LTable)) {
		fmt.Println(key, value)
	}
	// Output:
	// half	3
	// 1 first
	// z 1
	// a 2
}
