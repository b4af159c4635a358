package vm_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A task with a tiny budget is suspended inside every stretch, and between a test and its jump.
func TestSlicingAProgramChangesNeitherItsResultNorItsCost(t *testing.T) {
	for seed := range uint64(60) {
		chunk, err := vm.Compile("a.lua", generateProgram(seed))
		if err != nil {
			t.Fatal(err)
		}
		outcomes := map[string]bool{}
		for _, slice := range []int64{1, 3, plenty} {
			s, used, got := vm.New(vm.Config{}), int64(0), lua.LNil
			task := s.Start(func(L *lua.LState) {
				L.Push(s.Load(chunk))
				vm.Call(L, 0, 1)
				got = L.Get(-1)
			})
			for done := false; !done; used += s.Used() {
				done, err = task.Resume(slice)
			}
			outcomes[fmt.Sprint(got, err, used)] = true
			s.Close()
		}
		if len(outcomes) != 1 {
			t.Errorf("seed %d: %v", seed, outcomes)
		}
	}
}

// Each program starts at another register, so that the registers move at many kinds of instruction. Small limits
// make some of the programs overflow the stack.
func TestStretchesAgreeWithGopherLuasOwnLoop(t *testing.T) {
	for seed := range 256 {
		program := generateProgram(uint64(seed))
		outcome := func(prepare func(*vm.Chunk)) string {
			chunk, err := vm.Compile("a.lua", program)
			if err != nil {
				t.Fatal(err)
			}
			prepare(chunk)
			s, got := vm.New(vm.Config{CallDepth: 6 + seed%70}), lua.LNil
			err = s.Run(plenty, func(L *lua.LState) {
				L.SetTop(seed % 128)
				L.Push(s.Load(chunk))
				L.Call(0, 1)
				got = L.Get(-1)
			})
			if failure, failed := errors.AsType[*vm.Error](err); failed {
				return failure.Error() + "\n" + failure.Traceback
			}
			return got.String()
		}
		if got, want := outcome(func(*vm.Chunk) {}), outcome((*vm.Chunk).LeaveToTheVM); got != want {
			t.Fatalf("seed %d:\n%s\n got %s\nwant %s", seed, program, got, want)
		}
	}
}

func TestATailCallOfAGoFunctionIncludesItsReturn(t *testing.T) {
	s := vm.New(vm.Config{})
	s.L.SetGlobal("many", s.L.NewFunction(func(L *lua.LState) int { L.SetTop(100); return 100 }))
	if err := s.Run(2, load(t, s, `return many()`)); err != nil || s.Used() != 2 {
		t.Errorf("used %d: %v", s.Used(), err)
	}
}

func TestAConstructorMakesTheSameTableAsAssignments(t *testing.T) {
	const describe = ` t.a=nil t.z=1 t.a=1 local order="" for k in pairs(t) do order=order..k end return order`
	for _, fields := range []string{"a=1", "a=1,b=1,c=1,d=1,e=1", "a=1,b=nil,c=nil,d=nil,e=nil,f=1,g=1,h=1", "[1]=1,[2]=1"} {
		outcome := func(source string) string {
			s := vm.New(vm.Config{})
			_, err := run(s, source+` collectgarbage()`)
			bytes := s.Memory()
			order, _ := run(s, describe)
			return fmt.Sprint(order, " ", bytes, err)
		}
		assignments := strings.ReplaceAll(strings.ReplaceAll(","+fields, ",", " t."), ".[", "[")
		if got, want := outcome("t={"+fields+"}"), outcome("t={}"+assignments); got != want {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}

func TestTheLongestChainOfIndexTablesEndsInNil(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{`local t={} for i=1,99 do t=setmetatable({},{__index=t}) end return t.x`: "nil"})
}

func TestStretchesAgreeWithCLua(t *testing.T) {
	programs := []string{
		`local s="" for _,x in ipairs{0,1,7,-7,7.5,-7.5,2^31,2^31-1,-2^31,2^52+1} do for _,y in ipairs{1,2,-2,0.5,3,2^31} do
			s=s..("%.17g %.17g "):format(x//y+0.0,(x-1)%y+0.0) end end return s`,
		`local z=-0.0 local function over(x,y) return 1/(x//y) end return over(z,1)<0 and over(0.0,-1)<0 and over(0.5,1)>0`,
		`local t=setmetatable({1,2,3},{__index=function(_,k) return k<5 and -k or nil end,__newindex=function(t,k,v) rawset(t,k,v*10) end})
			t[2]=nil local s=t[2] t[2]=4 t[3]=5 for i,v in ipairs(t) do s=s..","..v end return s..#t`,
		`local t=setmetatable({1,2},{__len=function() return 9 end}) return #t..#setmetatable({1,2},{})`,
		`local function f(a,b,c) return c end local function g(...) return f(...) end local function h(a,b,c,d) return f(a) end
			return tostring(h(1,2,3,4))..g(1,2,3,4,5)`,
		`local fs={} local function f(n) local v=n fs[#fs+1]=function() return v end if n<3 then return f(n+1) end end f(1) return fs[1]()..fs[2]()..fs[3]()`,
		`local function f(n) if n==0 then return "end" end return f(n-1) end return f(5000)`,
		`local function deep(n) if n==0 then return 0 end return 1+deep(n-1) end
			local t=setmetatable({},{__index=function() return deep(150) end,__add=function() return deep(190) end}) local a,b=t.x,t+1 return a..","..b`,
		`local a,b=math.floor(2.5) local t={math.max(1,2),math.abs(-3)} math.sqrt(4) return a..tostring(b)..#t..t[2]..tostring(pcall(math.floor))`,
		`local base={} base.__index=base function base:f() return self.x end local class=setmetatable({},base) class.__index=class
			return setmetatable({x=3},class):f()`,
		`local kept={} setmetatable(_G,{__newindex=kept}) fresh=1 setmetatable(_G,nil) return kept.fresh..tostring(fresh)`,
		`local kept,meta={},getmetatable("") meta.__newindex=kept;("s").x=1 meta.__newindex=nil return kept.x`,
	}
	wanted := inCLua(t, programs)
	for i, program := range programs {
		if got, err := run(vm.New(vm.Config{}), program); got != wanted[i] {
			t.Errorf("%s\n got %s (%v)\nwant %s", program, got, err, wanted[i])
		}
	}
}

// The keys pass the sizes at which a table's list of keys grows and gets an index.
func TestATableKeepsItsKeysInOrderAsItGrows(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 7))
		var program strings.Builder
		program.WriteString([]string{"local t={} ", "local t={k0=nil} ", "local t=setmetatable({},{}) "}[seed%3])
		var order []string
		for n := range random.IntN(40) {
			key := []string{fmt.Sprintf("'k%d'", n), fmt.Sprint(-n), fmt.Sprintf("'%0200d'", n)}[max(random.IntN(30)-27, 0)]
			order = append(order, key)
			fmt.Fprintf(&program, "t[%s]=1 t[%s]=2 ", key, order[random.IntN(len(order))])
			if at := random.IntN(4 * len(order)); at < len(order) && seed%2 == 0 {
				fmt.Fprintf(&program, "t[%s]=nil ", order[at])
				order = slices.Delete(order, at, at+1)
			}
		}
		fmt.Fprintf(&program, "local want,n={%s},0 for k in pairs(t) do n=n+1 assert(k==want[n]) t[k]=nil end return n==#want and not next(t)", strings.Join(order, ","))
		if got, err := run(vm.New(vm.Config{}), program.String()); got != "true" {
			t.Fatalf("%s\ngot %s, %v", &program, got, err)
		}
	}
}

// counter is an Object whose userdata has no metatable, so every access that works has bypassed the metamethods.
type counter struct{ value lua.LValue }

func (c *counter) Get(*lua.LState, string) lua.LValue            { return c.value }
func (c *counter) Set(_ *lua.LState, _ string, value lua.LValue) { c.value = value }

func TestAnObjectIsReachedWithoutMetamethods(t *testing.T) {
	s := vm.New(vm.Config{})
	s.L.SetGlobal("object", &lua.LUserData{Value: &counter{}, Metatable: lua.LNil})
	got, err := run(s, `local k="n" object.n=1 object[k]=object.n+object[k] local n=object.n object.f=type return n,object:f()`)
	if got != "2,userdata" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFieldsMetamethodMayMoveTheRegistersAndSpendTheBudget(t *testing.T) {
	const object = `local function deep(n) if n == 0 then return 0 end return 1 + deep(n - 1) end
		local stored
		local o = setmetatable({}, { __index = function() return deep(60) end, __newindex = function() stored = deep(150) end }) `
	got, err := run(vm.New(vm.Config{}), object+`local a = o.x local b = tostring(a) o.y = 1 local c = stored return b .. " " .. c`)
	if err != nil || got != "60 150" {
		t.Errorf("got %v, %v", got, err)
	}
	for _, access := range []string{`local a = o.x`, `o.y = 1`} {
		s := vm.New(vm.Config{})
		if err := s.Run(5000, load(t, s, object+`for i = 1, 100 do `+access+` end`)); !errors.Is(err, vm.ErrOverrun) {
			t.Errorf("%s: got %v", access, err)
		}
	}
}
