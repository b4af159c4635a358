package vm_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	ticks     = 100
	suspended = "suspended"
	noMemory  = "not enough memory"
	overflow  = "stack overflow"
	long      = `local a,b=("x"):rep(4e5),("x"):rep(4e5) `
)

// A runaway is a script that goes past a player's limits, and how it must end.
type runaway struct{ source, ending string }

func locals(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("v", i)
	}
	return strings.Join(names, ",")
}

var runaways = map[string]runaway{
	"endless loop":           {`while true do end`, suspended},
	"loop in pcall":          {`while 1 do pcall(function() while 1 do end end) end`, suspended},
	"caught errors":          {`while 1 do xpcall(error,error) end`, suspended},
	"nested coroutines":      {`local function f() coroutine.wrap(f)() end f()`, "attempt to index"},
	"doubling":               {`local s="x" while 1 do s=s..s end`, noMemory},
	"doubling in pcall":      {`local s="x" while 1 do pcall(function() s=s..s end) end`, noMemory},
	"far indexes":            {`local t={} for i=16000000,1,-99 do t[i]=1 end`, noMemory},
	"farther indexes":        {`local t={} for i=60000000,1e9 do t[i]=1 end`, noMemory},
	"one-key tables":         {`local t while 1 do t={next=t} end`, noMemory},
	"garbage when full":      {`collectgarbage() while collectgarbage("count")<2000 do t={t} end while 1 do local u={} end`, suspended},
	"collectgarbage":         {`for i=1,1e4 do t={t} end while 1 do collectgarbage() end`, suspended},
	"trailing nils":          {`local t={} while 1 do t[250]=1 t[250]=nil local n=#t end`, suspended},
	"next over nils":         {`local t={table.unpack({},1,4e3)} t[4e3]=1 while 1 do next(t) end`, suspended},
	"next over deleted keys": {`local t={} for i=1,8e3 do t[-i]=1 end for i=1,7999 do t[-i]=nil end while 1 do next(t) end`, suspended},
	"ordering long strings":  {long + `while 1 do local c=a<b end`, suspended},
	"equal long strings":     {long + `while 1 do local c=a==b end`, suspended},
	"rawequal":               {long + `while 1 do rawequal(a,b) end`, suspended},
	"long keys":              {long + `local t={[a]=1} while 1 do t[b]=t[b] end`, suspended},
	"long keys by rawget":    {long + `local t={[a]=1} while 1 do rawget(t,b) end`, suspended},
	"long numerals":          {`local s=("0"):rep(5e4) while 1 do local n=s+1 end`, suspended},
	"hard numerals":          {`local s="2.4703282292062327e-324" while 1 do local n=s+1 end`, suspended},
	"hard tonumber":          {`while 1 do tonumber("2.4703282292062327e-324") end`, suspended},
	"hard formats":           {`while 1 do local s=("%99.99f"):format(1e308)..5e-324 end`, suspended},
	"fmod":                   {`while 1 do math.fmod(1e308,3e-308) end`, suspended},
	"long messages":          {long + `while 1 do pcall(error,a) end`, suspended},
	"long last words":        {long + `error(a.."!",0)`, "xxx!"},
	"remainders":             {`local a,b=1e308,3e-308 while 1 do local c=a%b end`, suspended},
	"varargs":                {`local function f(...) while 1 do select(1,...) end end f(table.unpack({},1,2500))`, suspended},
	"growing varargs":        {`local function f(...) return f(1,...) end f(table.unpack({},1,2500))`, overflow},
	"__index chain":          {`local t={} for i=1,98 do t=setmetatable({},{__index=t}) end while 1 do local v=t.x end`, suspended},
	"__newindex chain":       {`local t={} for i=1,98 do t=setmetatable({},{__newindex=t}) end while 1 do t.x=1 end`, suspended},
	"tail calls":             {`local function f(n) if n==0 then error("at last") end return f(n-1) end f(5e4)`, "at last"},
	"recursion":              {`local function f() f() end f()`, overflow},
	"caught recursion":       {`local function f() f() end while 1 do pcall(f) end`, suspended},
	"pcalls of pcalls":       {`local t={} for i=1,300 do t[i]=pcall end while 1 do pcall(table.unpack(t)) end`, suspended},
	"__index recursion":      {`return setmetatable({},{__index=function(t,k) return t[k]+1 end}).x`, overflow},
	"__tostring recursion":   {`tostring(setmetatable({},{__tostring=tostring}))`, overflow},
	"gsub recursion":         {`local function f() ("x"):gsub(".",f) end f()`, overflow},
	"sort recursion":         {`local function f() table.sort({1,2},f) end f()`, overflow},
	"open upvalues": {`local function g() end local function f(n) local ` + locals(50) + ` local function h() return {` + locals(50) +
		`} end if n>0 then f(n-1) end while 1 do g() end end f(70)`, suspended},
	"wide frames":        {`local function f() local ` + locals(190) + ` end while 1 do f() end`, suspended},
	"wide constructors":  {`while 1 do local t={` + strings.Repeat("a=nil,", 200) + `} end`, suspended},
	"backtracking":       {`("a"):rep(60):find(("a*"):rep(20).."b")`, suspended},
	"gsub by itself":     {`local s=("x"):rep(4096) s:gsub(".",s)`, noMemory},
	"plain find":         {long + `local c=a:sub(2e5).."y" while 1 do a:find(c,1,true) end`, suspended},
	"huge width":         {`("%999999999d"):format(1)`, "invalid conversion"},
	"huge rep":           {`("x"):rep(4e9)`, "memory|too large"},
	"huge concat":        {long + `local t={} for i=1,999 do t[i]=a end table.concat(t)`, noMemory},
	"huge unpack":        {`table.unpack({},1,1e9)`, "too many results"},
	"huge move":          {`table.move({},1,1e15,2)`, suspended},
	"inserts at the top": {`local t={} for i=1,3e4 do t[i]=i end while 1 do table.insert(t,1,table.remove(t,1)) end`, suspended},
	"printing":           {long + `while 1 do print(a) end`, suspended},
	"nested source":      {"x=" + strings.Repeat("(", 1e5), "nested|levels"},
	"long sum":           {"x=" + strings.Repeat("a+", 32e3) + "a", "split it up"},
}

// play gives a runaway and a good script a budget each for many ticks, and returns
// how long each resume of the runaway took.
func (r runaway) play(t testing.TB) (took [ticks]time.Duration) {
	bad, good := vm.New(vm.ModuleConfig()), vm.New(vm.ModuleConfig())
	defer bad.Close()
	defer good.Close()
	count := load(t, good, `seen = { n = (seen and seen.n or 0) + 1 }`)
	chunk, err := vm.Compile("bad.lua", r.source)
	task := bad.Start(func(L *lua.LState) {
		L.Push(bad.Load(chunk))
		L.Call(0, 0)
	})
	done := err != nil
	for tick := range ticks {
		if start := time.Now(); !done {
			done, err = task.Resume(vm.ModuleBudget)
			took[tick] = time.Since(start)
		}
		if done, err := good.Start(count).Resume(vm.ModuleBudget); !done || err != nil {
			t.Fatalf("the good script: %v, %v", done, err)
		}
	}
	if got, err := run(good, `return seen.n`); got != fmt.Sprint(ticks) {
		t.Errorf("the good script ran %s times: %v", got, err)
	}
	ending := suspended
	if done {
		ending = fmt.Sprint(err)
	}
	expected := slices.ContainsFunc(strings.Split(r.ending, "|"), func(want string) bool { return strings.Contains(ending, want) })
	if !expected || errors.Is(err, vm.ErrPanic) {
		t.Errorf("%.100s\n got %.200s\nwant %s", r.source, ending, r.ending)
	}
	return took
}

// BenchmarkLongestResume reports how long a player's module can hold up a tick.
// A resume does the same work in every round, and its best time counts, which
// leaves out a busy machine's pauses.
func BenchmarkLongestResume(b *testing.B) {
	best, longest := map[string][ticks]time.Duration{}, map[string]time.Duration{}
	for b.Loop() {
		for name, r := range runaways {
			took := r.play(b)
			if earlier, played := best[name]; played {
				for tick := range took {
					took[tick] = min(took[tick], earlier[tick])
				}
			}
			best[name], longest[name] = took, slices.Max(took[:])
		}
	}
	names := slices.SortedFunc(maps.Keys(longest), func(x, y string) int { return int(longest[y] - longest[x]) })
	for _, name := range names[:8] {
		b.Log(name, ": ", longest[name])
	}
	b.ReportMetric(longest[names[0]].Seconds()*1000, "ms/longest-resume")
}
