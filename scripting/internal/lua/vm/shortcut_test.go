package vm

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestAShortcutDoesWhatItsOriginalDoes(t *testing.T) {
	var constants strings.Builder
	for n := range 300 {
		fmt.Fprintf(&constants, "t.k%d = %d.5 ", n, n)
	}
	for _, body := range []string{
		`t.a, t.b = 1, "x" t.a, t.b = t.b, t.a return t.a .. t.b`,
		`local u = { v = { w = 2 } } u.v.w = u.v.w + up up = 5 return u.v.w + up`,
		`local p = setmetatable({}, { __index = function(_, k) return t[k] end, __newindex = function(_, k, v) t[k] = v * 2 end })
			p.n = 2 p.n = p.n + p.n return t.n`,
		`t.n = 0 for i, v in ipairs({ 1, 2 }) do local w = math.max(i, v) t.n = t.n + w end return t.n`,
		`t.n = 1 local f = coroutine.wrap(function() t.n = t.n + 1 coroutine.yield(t.n) end) return f() + t.n`,
		`local function get() return up, t.n end t.n = 3 return select(2, get())`,
		"t.n = 1\nreturn t.missing.n",
		"t.n = 1\n\nt.missing.n = 1",
		`while true do t.n = 1 end`,
		`t.n, t.s = 3, "2" while true do t.n = (t.n - 1) * t.s / t.n + 1 end`,
		`t.n = 3 return (t.n - 1) * t.n / 4 + t.n`,
		`t.n = 3 return t.n * 2 + t.missing`,
		`local c = setmetatable({ x = 1 }, { __index = setmetatable({ y = 2 }, { __index = t }) }) t.z = 3 return c.x + c.y + c.z`,
		constants.String() + `return t.k299 + t.k0`,
	} {
		if got, want := runBody(t, body, true), runBody(t, body, false); got != want {
			t.Errorf("%.80s\n got %s\nwant %s", body, got, want)
		}
	}
}

func runBody(t *testing.T, body string, short bool) string {
	chunk, err := Compile("a.lua", "local up = 1 return function(t) "+body+" end")
	if err != nil {
		t.Fatal(err)
	}
	s := New(Config{})
	defer s.Close()
	var outcome lua.LValue
	err = s.Run(10_000, func(L *lua.LState) {
		L.Push(s.Load(chunk))
		if L.Call(0, 1); short {
			L.Replace(1, NewShortcut(L.ToFunction(1)).Enter(L))
		}
		L.Push(L.NewTable())
		L.Call(1, 1)
		outcome = L.Get(1)
	})
	return fmt.Sprint(outcome, err, s.Used())
}
