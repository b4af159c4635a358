package luatest

import (
	"cmp"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// defaultTolerance is how far apart the numbers of t:Near may be, unless the test says otherwise.
const defaultTolerance = 0.001

// failf ends the test. The test's own message, if it has given one, is at index n of the stack.
func failf(L *lua.LState, n int, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if message := L.OptString(n, ""); message != "" {
		text = message + ": " + text
	}
	api.Raisef(L, "%s", text)
}

func (t *test) equal(L *lua.LState) int {
	got, want := t.snapshot(L, L.Get(2), 0), t.snapshot(L, L.Get(3), 0)
	if d := compare(got, want); d != nil && d.path == "" {
		failf(L, 4, "got %s, expected %s", show(got), show(want))
	} else if d != nil {
		failf(L, 4, "at %s got %s, expected %s; the whole value is %s", d.path, show(d.got), show(d.want), show(got))
	}
	return 0
}

func (t *test) notEqual(L *lua.LState) int {
	if got := t.snapshot(L, L.Get(2), 0); compare(got, t.snapshot(L, L.Get(3), 0)) == nil {
		failf(L, 4, "got %s, expected anything else", show(got))
	}
	return 0
}

// truth returns the method True or False.
func (t *test) truth(want bool) lua.LGFunction {
	return func(L *lua.LState) int {
		if lua.LVAsBool(L.Get(2)) != want {
			failf(L, 3, "got %s, expected %t", show(t.snapshot(L, L.Get(2), 0)), want)
		}
		return 0
	}
}

func near(L *lua.LState) int {
	got, want, tolerance := float64(L.ToNumber(2)), float64(L.ToNumber(3)), float64(L.OptNumber(4, defaultTolerance))
	if !(math.Abs(got-want) <= tolerance) {
		failf(L, 5, "got %s, expected %s give or take %s", vm.FormatNumber(got), vm.FormatNumber(want), vm.FormatNumber(tolerance))
	}
	return 0
}

func fail(L *lua.LState) int {
	return api.Raisef(L, "%s", cmp.Or(L.OptString(2, ""), "the test has failed"))
}
