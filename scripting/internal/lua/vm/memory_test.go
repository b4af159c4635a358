package vm_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const plenty = 1e9

// hoards are ways to keep ever more in the global t.
var hoards = map[string]string{
	"numbers":               `for i=1,1e9 do t[i]=i+.5 end`,
	"scattered":             `for i=1,1e9 do local x=.5 for j=1,16 do x=x+1 end t[i]=x end`,
	"sparse keys":           `for i=1,1e9 do t[-i]=i end`,
	"string keys":           `for i=1,1e9 do t["k"..i]=true end`,
	"empty tables":          `for i=1,1e9 do t[i]={} end`,
	"records":               `for i=1,1e9 do t[i]={x=i,y=i} end`,
	"list":                  `while 1 do t={t} end`,
	"mixed tables":          `for i=1,1e9 do t[i]={1,x=1,[.5]=1} end`,
	"padding":               `for i=1,1e9 do local u={} u[250]=1 t[i]=u end`,
	"deleted keys":          `local s=("x"):rep(9999) for i=1,1e9 do local u,k={},s..i u[k]=1 u[k]=nil t[i]=u end`,
	"forgotten keys":        `local s=("x"):rep(9999) for i=1,1e9 do local u,k={a=1,b=1,c=1},s..i u[k]=1 u[k]=nil u.d=1 t[i]=u end`,
	"closures":              `while 1 do local u=t t=function() return u end end`,
	"strings":               `local s=("x"):rep(999) for i=1,1e9 do t[i]=s..i end`,
	"substrings":            `local s=("x"):rep(9999) for i=1,1e9 do t[i]=(s..i):sub(1,40) end`,
	"captures":              `local s=("x"):rep(9999) for i=1,1e9 do t[i]=(s..i):match("^..") end`,
	"iterators":             `local s=("x"):rep(9999) for i=1,1e9 do t[i]=(s..i):gmatch(".") end`,
	"inserts":               `while 1 do table.insert(t,1) end`,
	"packs":                 `for i=1,1e9 do t[i]=table.pack(i) end`,
	"rawset":                `for i=1,1e9 do rawset(t,-i,i) end`,
	"through __newindex":    `local u=setmetatable({},{__newindex=t}) for i=1,1e9 do u[i]=i end`,
	"userdata":              `for i=1,1e9 do t[i]=userdata() end`,
	"userdata in old slots": `for i=1,5e4 do t[i]=true end for i=1,5e4 do t[i]=userdata() end`,
	"wide constructors":     `for i=1,1e9 do t[i]={` + strings.Repeat("a=nil,", 200) + `} end`,
	"coroutines":            `for i=1,1e9 do t[i]=coroutine.wrap(coroutine.yield) t[i]() end`,
	"deep coroutines":       `local function f(n) if n>0 then pcall(f,n-1) else coroutine.yield() end end for i=1,1e9 do t[i]=coroutine.wrap(f) t[i](60) end`,
}

func heap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// The ratios that this logs are those of docs/sandbox.md.
func TestTheRealHeapStaysNearTheCap(t *testing.T) {
	const limit = 2 << 20
	for name, source := range hoards {
		s := vm.New(vm.Config{Memory: limit})
		s.L.SetGlobal("userdata", s.L.NewFunction(func(L *lua.LState) int { L.Push(L.NewUserData()); return 1 }))
		body := load(t, s, `t={} pcall(function() `+source+` end) caught=true`)
		before := heap()
		err := s.Run(1e8, body)
		ratio := (heap() - before) / limit
		t.Logf("%-22s %.2f", name, ratio)
		if !errors.Is(err, vm.ErrMemory) || ratio > 2 || s.L.GetGlobal("caught") != lua.LNil {
			t.Errorf("%s: %v, with %.1f times the cap", name, err, ratio)
		}
		if got, err := run(s, `t=nil return #("x"):rep(1e6)`); got != "1000000" {
			t.Errorf("after %s: %v", name, err)
		}
		s.Close()
	}
}

func TestKeptNumbersStayNearALargeCap(t *testing.T) {
	const limit = 17 << 20
	const compute = `local x=.5 x=x+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1 `
	for name, source := range map[string]string{
		"appended": `for i=1,1e9 do ` + compute + `t[i]=x end`,
		"in old slots, by an older coroutine": `local fill=coroutine.wrap(function() for i=1,#t do ` + compute + `t[i]=x end end)
			for i=1,1.5e5 do t[i]=true end fill() t.more=("x"):rep(2^24)`,
	} {
		s := vm.New(vm.Config{Memory: limit})
		body := load(t, s, `t={} `+source)
		before := heap()
		err := s.Run(plenty, body)
		ratio := (heap() - before) / limit
		t.Logf("%s: %.2f", name, ratio)
		if !errors.Is(err, vm.ErrMemory) || ratio > 1.6 {
			t.Errorf("%s: %v, with %.1f times the cap", name, err, ratio)
		}
		s.Close()
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	for _, source := range []string{
		`for i=1,3e4 do local t={i,x="a"..i,f=function() return i end} end`,
		`local t={} for i=1,1e5 do t[-i]=i t[9-i]=nil end assert(t[-1e5]==1e5 and next(t)==-99992)`,
		`local s,t=("x"):rep(1e5),{} for i=1,3e4 do t[i]=s end collectgarbage()`,
		`local t={} for i=1,3e4 do t[i]=i end local full=collectgarbage("count") t=nil collectgarbage() assert(collectgarbage("count")<full/2)`,
	} {
		s := vm.New(vm.ModuleConfig())
		if err := s.Run(plenty, load(t, s, source)); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestWhatOnlyGoHoldsCounts(t *testing.T) {
	for name, hold := range map[string]func(L *lua.LState){
		"kept":   func(L *lua.LState) { vm.Keep(L, L.Get(1)) },
		"weight": func(L *lua.LState) { L.CheckTable(2).Append(L.NewClosure(nil, vm.Weight(L, 1e5))) },
		"in flight": func(L *lua.LState) {
			for range 100 {
				vm.Allocate(L, 1e5)
			}
		},
	} {
		s := vm.New(vm.ModuleConfig())
		s.L.SetGlobal("hold", s.L.NewFunction(func(L *lua.LState) int { hold(L); return 0 }))
		err := s.Run(plenty, load(t, s, `local s,t=("x"):rep(1e5),{} for i=1,100 do hold(s..i,t) end`))
		if !errors.Is(err, vm.ErrMemory) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFailingAgainAndAgainGainsNoMemory(t *testing.T) {
	s := vm.New(vm.ModuleConfig())
	grow := load(t, s, `while 1 do t={t} end`)
	for range 50 {
		if err := s.Run(plenty, grow); !errors.Is(err, vm.ErrMemory) || s.Memory() > 2<<20*7/6 {
			t.Fatalf("%d bytes: %v", s.Memory(), err)
		}
	}
}

func TestANearlyFullStateIsNotSurveyedConstantly(t *testing.T) {
	s := vm.New(vm.ModuleConfig())
	const fill = `collectgarbage() while collectgarbage("count")<2040 do t={t} end`
	if err := s.Run(plenty, load(t, s, fill)); err != nil {
		t.Fatal(err)
	}
	if err := s.Run(plenty, load(t, s, `for i=1,1e4 do local u={} end`)); err != nil || s.Used() > 50e4 {
		t.Errorf("used %d: %v", s.Used(), err)
	}
}

func TestTablesShedWhatIsDeadUnnoticed(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`local t={} for i=1,3e4 do t[i]=i end while #t>0 do t[#t]=nil end return next(t)`:                                           "nil",
		`local t,s={1,2,3,a=4,b=5},"" for k,v in pairs(t) do t[k]=nil s=s..v..#t end return s`:                                      "1323304050",
		`local t,s={a=1,b=2,c=3,d=4},"" t.b=nil for i=1,99 do t[-i]=1 t[-i]=nil end t.e=5 for k in pairs(t) do s=s..k end return s`: "acde",
	})
}
