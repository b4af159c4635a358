package stdlib_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestResultsThatNeedNoCLua(t *testing.T) {
	for source, want := range map[string]string{
		`local t = {} print(t, print, t, setmetatable({}, {__name = "Ship"}))`:                                             "table: 0x00000001 function: 0x00000002 table: 0x00000001 Ship: 0x00000003",
		`for k, v in pairs(setmetatable({}, {__pairs = function() return next, {7} end})) do print(k, v) end`:              "1 7",
		`local t = {"b2", "a1", "b1"} table.sort(t, function(x, y) return x:byte() < y:byte() end) print(table.unpack(t))`: "a1 b2 b1",
		`local t = {3, 1, 2} pcall(table.sort, t, error) print(table.unpack(t))`:                                           "3 1 2",
		`print(math.log(1000, 10), math.log(8, 2), math.maxinteger, math.type(2.0), 1/math.ceil(-0.5))`:                    "3 3 9007199254740992 integer inf",
		`math.randomseed(7) local a = math.random() math.randomseed(7) print(a == math.random())`:                          "true",
		`print((("a"):rep(9000) .. "bc"):find(("a"):rep(20) .. "b", 1, true))`:                                             "8981 9001",
		`print(#("ab"):rep(5000):gsub("a", function() return "xyz" end), #(""):rep(1e15))`:                                 "20000 0",
		`print(pcall(assert, false, "as it is"))`:                                                                          "false as it is",
	} {
		lines, err := run(t, 1e6, source)
		if got := strings.ReplaceAll(strings.Join(lines, "; "), "\t", " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", source, got, err, want)
		}
	}
}

func TestLibrariesHaveOneOrder(t *testing.T) {
	const source = `for _, library in ipairs({_G, math, string, table, utf8}) do for name in pairs(library) do print(name) end end`
	first, err := run(t, 1e6, source)
	if second, _ := run(t, 1e6, source); err != nil || len(first) < 80 || !slices.Equal(first, second) {
		t.Errorf("%v, then %v: %v", first, second, err)
	}
}

func TestCostlyCallsEndInAClearError(t *testing.T) {
	const overrun, endless = "budget exceeded", `setmetatable({}, {__len = function() return 2^40 end})`
	for source, want := range map[string]string{
		`("a"):rep(60):find(("a*"):rep(30) .. "b")`:                     overrun,
		`("("):rep(1e4):find("%b()")`:                                   overrun,
		`("a"):rep(1e5):find(("a"):rep(5e4) .. "b", 1, true)`:           overrun,
		`("a"):rep(4096):gsub(".", ("a"):rep(4096))`:                    overrun,
		`("a"):rep(4096):gsub("()", ("%%"):rep(4096))`:                  overrun,
		`("a"):rep(300):find(("a?"):rep(300))`:                          "pattern too complex",
		`("%999999999d"):format(1)`:                                     "invalid conversion",
		`("x"):rep(4e9)`:                                                "too large",
		`string.pack("c2000000000", "")`:                                "not enough memory",
		`table.unpack({}, 1, 1e9)`:                                      "too many results",
		`table.move({}, 1, 1.1e5, 2)`:                                   overrun,
		`table.move({}, -2e4, -1, 1)`:                                   overrun,
		`table.move({}, 1, 2^50, 2)`:                                    overrun,
		`table.insert(` + endless + `, 1, 0)`:                           overrun,
		`table.sort(` + endless + `)`:                                   "array too big",
		`table.concat(setmetatable({}, {__index = type}), "", 1, 2^50)`: overrun,
	} {
		if _, err := run(t, 100_000, "local _ = "+source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestPureFunctionsGiveTheBitsOfTheirCalls(t *testing.T) {
	state := vm.New(vm.Config{})
	defer state.Close()
	numbers := []float64{0, math.Copysign(0, -1), -0.5, 1, 2, 10, -7.25, 1e300, math.Inf(1), math.NaN()}
	check := func(name string, fn lua.LValue, want float64, args ...lua.LValue) {
		got, err := state.Call(1000, fn, args...)
		if err != nil || fmt.Sprint(float64(got[0].(lua.LNumber))) != fmt.Sprint(want) {
			t.Errorf("%s%v: got %v, %v, want %v", name, args, got, err, want)
		}
	}
	library := state.L.GetGlobal("math").(*lua.LTable)
	for name := range strings.FieldsSeq("abs acos asin atan atan2 ceil cos cosh deg exp floor fmod log log10 max min pow rad sin sinh sqrt tan tanh") {
		fn := library.RawGetString(name).(*lua.LFunction)
		pure := numeric.PureOf(fn)
		for _, x := range numbers {
			if pure.One != nil {
				check(pure.Name, fn, pure.One(x), lua.LNumber(x))
			}
			for _, y := range numbers {
				if pure.Two != nil {
					check(pure.Name, fn, pure.Two(x, y), lua.LNumber(x), lua.LNumber(y))
				}
			}
		}
	}
}

// Whatever the pattern, Go does not panic, and find, match and gsub agree.
func FuzzPatterns(f *testing.F) {
	for _, pattern := range []string{"^(a*)%1$", "%f[%w]%w+", "%b()", "[^]%-a-c]-()", "(()", "[a-%]", "%"} {
		f.Add("aa (b-c) ]", pattern)
	}
	f.Fuzz(func(t *testing.T, subject, pattern string) {
		lines, err := run(t, 200_000, "local s, p = "+literal(subject)+", "+literal("()"+pattern)+`
			local first, last = s:find(p)
			local _, count = s:gsub(p, "%0")
			print(first == s:match(p) and (first ~= nil) == (count > 0) and s:gsub(p, "%0") == s and (last or 0) <= #s)`)
		if errors.Is(err, vm.ErrPanic) || err == nil && lines[0] != "true" {
			t.Errorf("%q in %q: %v, %v", pattern, subject, lines, err)
		}
	})
}
