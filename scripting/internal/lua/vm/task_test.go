package vm_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func load(t testing.TB, s *vm.State, source string) func(*lua.LState) {
	t.Helper()
	chunk, err := vm.Compile("a.lua", source)
	if err != nil {
		t.Fatal(err)
	}
	fn := s.Load(chunk)
	return func(L *lua.LState) {
		L.Push(fn)
		L.Call(0, 0)
	}
}

// finish resumes a task to its end, and returns what each resume used.
func finish(t *testing.T, s *vm.State, task *vm.Task, budget int64) (used []int64, total int64) {
	t.Helper()
	for done := false; !done; {
		var err error
		if done, err = task.Resume(budget); err != nil {
			t.Fatal(err)
		}
		used, total = append(used, s.Used()), total+s.Used()
	}
	return used, total
}

func TestATaskDoesTheSameHoweverItIsSliced(t *testing.T) {
	const source = `
		local t = setmetatable({}, { __index = function(_, k) local n = 0 for i = 1, k do n = n + i end return n end })
		local numbers = coroutine.wrap(function() for i = 1, 30 do pcall(coroutine.yield, t[i * 7 % 31]) end end)
		local list = {}
		for n in numbers do list[#list + 1] = n end
		table.sort(list, function(a, b) return a > b end)
		print(table.concat(list, " "))`
	outcome := func(budget int64) string {
		var printed string
		s := vm.New(vm.Config{Print: func(line string) { printed += line }})
		defer s.Close()
		used, total := finish(t, s, s.Start(load(t, s, source)), budget)
		if slices.ContainsFunc(used[:len(used)-1], func(n int64) bool { return n != budget }) {
			t.Errorf("resumes of %d used %v", budget, used)
		}
		return fmt.Sprint(printed, " in ", total)
	}
	want := outcome(1e9)
	for _, budget := range []int64{1, 7, 1000} {
		if got := outcome(budget); got != want || got[:8] != "465 435 " {
			t.Errorf("in slices of %d:\n got %s\nwant %s", budget, got, want)
		}
	}
}

func TestALargeChargeIsPaidBeforeTheWork(t *testing.T) {
	s := vm.New(vm.ModuleConfig())
	defer s.Close()
	left := int64(-1)
	task := s.Start(func(L *lua.LState) {
		vm.Charge(L, 350)
		left = s.Left()
	})
	if used, _ := finish(t, s, task, 100); !slices.Equal(used, []int64{100, 100, 100, 50}) || left != 50 {
		t.Errorf("used %v, with %d left", used, left)
	}
}

func TestAStateWorksBesideItsSuspendedTasks(t *testing.T) {
	s := vm.New(vm.Config{})
	defer s.Close()
	waiter := s.Start(load(t, s, `coroutine.wrap(function() while not go do end end)() seen = go`))
	if done, err := waiter.Resume(5000); done {
		t.Fatal("done early: ", err)
	}
	finish(t, s, s.Start(load(t, s, `collectgarbage() go = 7`)), 100)
	if got, err := run(s, `return seen, select(2, coroutine.running())`); got != "nil,true" {
		t.Errorf("meanwhile: %s, %v", got, err)
	}
	finish(t, s, waiter, 100)
	if got := s.L.GetGlobal("seen"); got != lua.LNumber(7) {
		t.Errorf("the task saw %v", got)
	}
}

func TestCancelAndCloseRunNoMoreLuaAndLeaveNoGoroutine(t *testing.T) {
	testkit.NoLeaks(t)
	s := vm.New(vm.Config{Print: func(line string) { t.Error("printed ", line) }})
	const source = `xpcall(coroutine.wrap(function() pcall(function() while 1 do end end) print(1) end), print) print(2)`
	tasks := []*vm.Task{s.Start(load(t, s, source)), s.Start(load(t, s, source)), s.Start(load(t, s, source))}
	for _, task := range tasks[:2] {
		if done, err := task.Resume(5000); done {
			t.Fatal("done early: ", err)
		}
	}
	tasks[0].Cancel()
	finish(t, s, s.Start(load(t, s, `x = 1`)), 100)
	s.Close()
	for i, task := range tasks {
		if done, err := task.Resume(5000); !done || !errors.Is(err, vm.ErrCanceled) {
			t.Errorf("task %d: %v, %v", i, done, err)
		}
	}
}

func BenchmarkShortTask(b *testing.B) {
	s := vm.New(vm.ModuleConfig())
	defer s.Close()
	body := load(b, s, `return`)
	b.ReportAllocs()
	for b.Loop() {
		if done, err := s.Start(body).Resume(vm.ModuleBudget); !done || err != nil {
			b.Fatal(done, err)
		}
	}
}

func ExampleTask() {
	s := vm.New(vm.ModuleConfig())
	defer s.Close()
	chunk, _ := vm.Compile("server.lua", `for i = 1, 50000 do end`)
	task := s.Start(func(L *lua.LState) {
		L.Push(s.Load(chunk))
		L.Call(0, 0)
	})
	for range 3 {
		fmt.Println(task.Resume(vm.ModuleBudget))
	}
	// Output:
	// false <nil>
	// false <nil>
	// true <nil>
}
