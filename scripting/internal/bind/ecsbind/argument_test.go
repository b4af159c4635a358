package ecsbind

import (
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestAFunctionCannotTellThatItsArgumentIsReused(t *testing.T) {
	calls := []ecs.Fields{
		{"a": 1.0, "b": "x"}, {"a": 2.0, "b": false}, {"a": 3.0, "c": 1.0}, {"a": 4.0}, {"a": 5.0, "b": nil}, {"a": 6.0, "b": "y"},
		{"a": 7.0, "b": strings.Repeat("z", 100)}, {"a": 8.0, "b": 1.0}, {"a": 9.0, "b": 2.0}, {},
	}
	for body, wantReuse := range map[string]bool{
		`print(data.a, data.b, data.c)`:                     true,
		`print(data.d) data.d = data.a`:                     false,
		`print(last and last.a) last = data`:                false,
		`print(f and f()) f = function() return data.a end`: false,
	} {
		// run returns what the calls print, and whether two of them got the same table.
		run := func(reuse bool) (printed string, reused bool) {
			state := vm.New(vm.Config{Print: func(line string) { printed += line + "\n" }})
			defer state.Close()
			chunk := testkit.Must(vm.Compile("game.lua", "return function(data) "+body+" end"))
			fn := testkit.Must(state.Call(100, state.Load(chunk)))[0].(*lua.LFunction)
			w, seen := New(ecs.NewWorld(ecs.Config{}), Hooks{}), map[lua.LValue]bool{}
			convert := w.ToLua
			if reuse {
				convert = w.Argument(fn).ToLua
			}
			for _, data := range calls {
				testkit.NoError(t, state.Run(10_000, func(L *lua.LState) {
					table := convert(L, data)
					reused, seen[table] = reused || seen[table], true
					L.Push(fn)
					L.Push(table)
					L.Call(1, 0)
				}))
			}
			return printed, reused
		}
		want, _ := run(false)
		if got, reused := run(true); got != want || reused != wantReuse {
			t.Errorf("%s: reused is %v, and it printed\n%sinstead of\n%s", body, reused, got, want)
		}
	}
}
