package vm_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestCoroutinesYieldFromAnywhereAndClose(t *testing.T) {
	const short = `local create, resume, wrap, yield, close = coroutine.create, coroutine.resume, coroutine.wrap, coroutine.yield, coroutine.close `
	for source, want := range map[string]string{
		`local f=wrap(function() return pcall(function() return yield(1)+1 end) end) return f(),f(41)`:                       "1,true,42",
		`local f=wrap(function() return setmetatable({},{__index=function(_,k) return yield(k) end}).a end) return f(),f(2)`: "a,2",
		`local f=wrap(function() for v in yield,"s" do return v end end) return f(),f(3)`:                                    "s,3",
		`local c=create(function() pcall(yield) x=1 end) resume(c) return close(c),coroutine.status(c),x`:                    "true,dead,nil",
		`local c=create(error) resume(c,7) local ok,e=close(c) return ok,e,close(c)`:                                         "false,7,true",
		`local c=create(print) return close(c),resume(c)`:                                                                    "true,false,cannot resume dead coroutine",
		`close(coroutine.running())`: "a.lua:1: cannot close a running coroutine",
		`return wrap(function() return coroutine.isyieldable(),select(2,coroutine.running()) end)()`: "true,false",
		`return select(2,pcall(wrap(function() error({code=4}) end))).code`:                          "4",
		`local f=wrap(type) f(1) f()`: "a.lua:1: cannot resume dead coroutine",
		`resume(1)`:                   "a.lua:1: bad argument #1 to 'resume' (coroutine expected, got number)",
		`local g wrap(function() local v=7 g=function() return v end yield() end)() collectgarbage() return g()`: "7",
		`return xpcall(error,function(e) if e<3 then error(e+1,0) end return e,9 end,1)`:                         "false,3",
		`return xpcall(error,error)`: "false,error in error handling",
		`local function f() f() end return xpcall(f,function() return "handled" end)`: "false,handled",
	} {
		expect(t, vm.Config{}, map[string]string{short + source: want})
	}
	expect(t, vm.ModuleConfig(), map[string]string{`return coroutine`: "nil"})
}

func TestAnErrorInACoroutineKeepsItsTraceback(t *testing.T) {
	_, err := run(vm.New(vm.Config{}), "local function fail() error('x') end\nlocal f = coroutine.wrap(function()\nfail() end)\nf()")
	const want = "a.lua:1: in function \"fail\"\na.lua:3: in the function at line 2\na.lua:4: in the top level"
	if e, ok := errors.AsType[*vm.Error](err); !ok || e.Error() != "a.lua:1: x" || e.Traceback != want {
		t.Errorf("got %#v", err)
	}
}

func TestAbandonedCoroutinesLoseTheirGoroutines(t *testing.T) {
	testkit.NoLeaks(t)
	before := runtime.NumGoroutine()
	s := vm.New(vm.Config{})
	defer s.Close()
	got, err := run(s, `
		local function count() for i = 1, 9 do coroutine.yield(i) end end
		local kept = coroutine.wrap(count) kept()
		for i = 1, 1000 do coroutine.wrap(count)() end
		return kept()`)
	if left := runtime.NumGoroutine() - before; got != "2" || left > 100 {
		t.Errorf("got %s, %v, with %d goroutines", got, err, left)
	}
}

func TestTheNumberOfCoroutinesIsBounded(t *testing.T) {
	s := vm.New(vm.Config{CallDepth: 10})
	defer s.Close()
	err := s.Run(1e8, load(t, s, `t = {} while 1 do local f = coroutine.wrap(coroutine.yield) f() t[#t+1] = f end`))
	if got, _ := run(s, `return #t`); got != "10000" || err.Error() != "a.lua:1: too many coroutines: 10000 have started and not ended" {
		t.Errorf("%s started: %v", got, err)
	}
}
