package vm_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const budget = 1_000_000

// run returns the script's results, joined with commas.
func run(s *vm.State, source string) (string, error) {
	chunk, err := vm.Compile("a.lua", source)
	if err != nil {
		return "", err
	}
	var results []string
	err = s.Run(budget, func(L *lua.LState) {
		L.Push(s.Load(chunk))
		L.Call(0, lua.MultRet)
		for i := range L.GetTop() {
			results = append(results, vm.ToString(L, L.Get(i+1)))
		}
	})
	return strings.Join(results, ","), err
}

// expect runs each script in a new state, for its results or its error.
func expect(t *testing.T, config vm.Config, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		got, err := run(vm.New(config), source)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%.200s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestMultipleAssignmentEvaluatesBeforeItAssigns(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`local a,b=1,1 for i=1,10 do a,b=b,a+b end return a`:                             "89",
		`local t,i={},1 i,t[i]=i+1,20 return i,t[1],t[2]`:                                "2,20,nil",
		`local t={} local u=t t.x,t=1,{} return u.x,t.x`:                                 "1,nil",
		`local function f(a,b,...) a,b,c=b,... return a,b,c end return f(1,2,3,4)`:       "2,3,4",
		`local function f() return 1,2 end local a,b,c a,b,c=f(),f() return a,b,c`:       "1,1,2",
		`local function f() return 1,2 end local a,b=5,6 a,b=(f()) return a,b`:           "1,nil",
		`local a,b=1 local function f() b=a end a=2,f() return a,b`:                      "2,1",
		`local function f() return 1 end local f=function() return f()+1 end return f()`: "2",
		`local function f(n) return n==0 and 0 or n+f(n-1) end return f(3)`:              "6",
	})
}

func TestEveryPermutationOfPlacesIsAssignedRightly(t *testing.T) {
	places := []string{"a", "b", "up", "global", "t.x", "t[k]"}
	random := rand.New(rand.NewPCG(1, 2))
	cases := map[string]string{}
	for range 200 {
		var left, right []string
		want := []string{"0", "1", "2", "3", "4", "5"}
		for _, to := range random.Perm(len(places))[:1+random.IntN(len(places))] {
			from := random.IntN(len(places))
			form := []string{"%s", "id(%s)", "%s+0", "nil or %s"}[random.IntN(4)]
			left, right = append(left, places[to]), append(right, fmt.Sprintf(form, places[from]))
			want[to] = fmt.Sprint(from)
		}
		cases[fmt.Sprintf(`local up=2 global=3 function id(v) return v end
			return (function(t,k,a,b) %s=%s return %s end)({5,x=4},1,0,1)`,
			strings.Join(left, ","), strings.Join(right, ","), strings.Join(places, ","))] = strings.Join(want, ",")
	}
	expect(t, vm.Config{}, cases)
}

func TestAssigningOneLocalLeavesTheOthersAlone(t *testing.T) {
	cases := map[string]string{}
	for _, value := range []string{"...", "(...)", "nil or ...", "... or 0", "a and (...)", "id(...)", "(id(...))", "(id(a+3))", "nil or id(a+3)"} {
		for _, head := range []string{"(a,...) local b=2", "(b,a,...) b=2", "(_,...) local a,b=1,2"} {
			arguments := strings.Repeat("1,", strings.Count(head[:strings.Index(head, ")")], ","))
			cases[fmt.Sprintf(`function id(...) return ... end return (function%s a=%s return a,b end)(%s4,5)`, head, value, arguments)] = "4,2"
		}
	}
	expect(t, vm.Config{}, cases)
}

func TestCaughtErrorsKeepUpvalues(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`local n=0 local function get() return n end pcall(error,"x") pcall(error,{}) n=5 return get()`:                                   "5",
		`local n=0 local function inc() n=n+1 end pcall(function() pcall(type,1) return nil+1 end) inc() return n`:                        "1",
		`local g xpcall(function() local v=7 g=function() return v end error("x") end,type) local a,b=1,2 return g()`:                     "7",
		`local n=0 local function f() n=n+1 f() end pcall(f) n=0 local function g() return n end pcall(f) return g()>9`:                   "true",
		`return coroutine.wrap(function() local n=0 local function f() return n end pcall(error) n=3 return f() end)()`:                   "3",
		`local g coroutine.resume(coroutine.create(function() local v=7 g=function() return v end pcall(type,1) v=v+nil end)) return g()`: "7",
		`return xpcall(error,function(e) return e.code end,{code=4})`:                                                                     "false,4",
		`return xpcall(math.max,error,1,2)`: "true,2",
	})
}

func TestCoroutinesPassValuesAndRefuseBadSwitches(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`local f=coroutine.wrap(function(a) local b,c=coroutine.yield(a,2) return b,c==nil end) return f(1),f(3)`: "1,3,true",
		`local f=coroutine.wrap(function() return coroutine.yield(1) end) return f(),f(2),pcall(f)`:               "1,2,false,cannot resume dead coroutine",
		`return coroutine.wrap(math.max)(1,2),coroutine.isyieldable()`:                                            "2,false",
		`local a a=coroutine.create(function() return coroutine.wrap(function() return coroutine.status(a),coroutine.resume(a) end)() end)
			return coroutine.resume(a)`: "true,normal,false,cannot resume non-suspended coroutine",
		`local function f() coroutine.wrap(f)() end f()`: `a.lua:1: too many coroutines inside one another`,
		`coroutine.yield()`: "a.lua:1: attempt to yield from outside a coroutine",
	})
}

func TestTheSandboxHasOnlyItsLibraries(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`return io or os or debug or load or loadstring or loadfile or dofile or module or getfenv or setfenv`: "nil",
		`return math.huge==1/0,-1/0,0/0,6/2,0.1+0.2,2^53,1e100,1e-5,123456789.5`:                               "true,-inf,nan,3,0.3,9007199254740992,1e+100,1e-05,123456789.5",
		`return ("a"):upper(),table.unpack(table.pack(1,2))`:                                                   "A,1,2",
		`return (pcall(setmetatable,1,{})),(pcall(math.random,2,1))`:                                           "false,false",
		`math.randomseed(3) local a=math.random() math.randomseed(3) return a==math.random()`:                  "true",
	})
}

func TestRandomComesFromTheConfiguredGenerator(t *testing.T) {
	twin := rand.New(rand.NewPCG(4, 5))
	expect(t, vm.Config{Rand: rand.New(rand.NewPCG(4, 5))}, map[string]string{
		`return math.random(1000),math.random(-500,500)`: fmt.Sprintf("%d,%d", 1+twin.Int64N(1000), twin.Int64N(1001)-500),
	})
}

func TestRequireRunsAModuleOnce(t *testing.T) {
	files := map[string]string{"count": "n=(n or 0)+1", "x": "require 'y'", "y": "require 'x'", "bad": "\n)", "fails": "error('no')"}
	config := vm.Config{Require: func(name string) (*vm.Chunk, error) {
		if source, ok := files[name]; ok {
			return vm.Compile(name+".lua", source)
		}
		return nil, fs.ErrNotExist
	}}
	expect(t, config, map[string]string{
		`return require "count",require "count",n`: "true,true,1",
		`require "x"`:                            "y.lua:1: modules require each other in a cycle: x -> y -> x",
		`require "bad"`:                          `bad.lua:2: unexpected symbol near ')'`,
		`pcall(require,"fails") require "fails"`: "fails.lua:1: no",
	})
	if _, err := run(vm.New(config), `require "gone"`); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the loader's error was lost: %v", err)
	}
}

func TestRequireKnowsTheLibrariesAndPackageLoaded(t *testing.T) {
	files := map[string]string{"count": "n=(n or 0)+1", "math": "return 'own'", "sets": "package.loaded[...]=7"}
	expect(t, vm.Config{Require: func(name string) (*vm.Chunk, error) {
		if source, ok := files[name]; ok {
			return vm.Compile(name+".lua", source)
		}
		return nil, fs.ErrNotExist
	}}, map[string]string{
		`return require "utf8"==utf8, require "_G"==_G, package.loaded.string==string`:      "true,true,true",
		`return require "math", require "math", math.floor(1.5)`:                            "own,own,1",
		`require "count" package.loaded.count=nil require "count" return n`:                 "2",
		`package.loaded.a=1 package.preload.b=string.upper return require "a", require "b"`: "1,B",
		`return require "sets"`:           "7",
		`require "os"`:                    `a.lua:1: cannot require "os": it is not in the sandbox`,
		`load("")`:                        "a.lua:1: attempt to call a nil value (global 'load'); load is not in the sandbox",
		`local load=load load("")`:        "a.lua:1: attempt to call a nil value (local 'load'); load is not in the sandbox",
		`return (loadstring or load)("")`: "a.lua:1: attempt to call a nil value (global 'load'); load is not in the sandbox",
	})
	expect(t, vm.Config{}, map[string]string{`return require "table"==table`: "true"})
}

func TestEitherOperandMayDefineAComparison(t *testing.T) {
	const objects = `local function value(v) return type(v)=="table" and v.n or tonumber(v) end
		local function new(n) return setmetatable({n=n},{__eq=function(a,b) return a.n==b.n end,
			__lt=function(a,b) return value(a)<value(b) end, __le=function(a,b) return value(a)<=value(b) and 0 end}) end
		local one,two=new(1),new(2) return `
	expect(t, vm.Config{}, map[string]string{
		objects + `one==new(1), one~=new(1), one==two, {n=1}==one, one=={n=1}, one==1`:  "true,false,false,true,true,false",
		objects + `one<two, two<=one, one<2, 2<one, 1<=one, two>"1", {n=3}>=two`:        "true,false,true,false,true,true,true",
		`local o=setmetatable({},{__lt=function(a) return a==1 end}) return o<=1, 1<=o`: "false,true",
		`return {}<1`: "a.lua:1: attempt to compare table with number",
	})
}

func TestErrorCountsLevelsAsCLuaDoes(t *testing.T) {
	programs := []string{`return select(2,pcall(error,"plain"))`, `return select(2,pcall(coroutine.wrap(error),"x",0))`}
	for level := range 4 {
		for _, call := range []string{"f", "function()\nf() end", "function()\nreturn (setmetatable({},{__concat=f})..1) end", "function()\nreturn 1&setmetatable({},{__band=f}) end"} {
			programs = append(programs, fmt.Sprintf("local function f() error('x',%d) end\nlocal _,e=pcall(%s)\nreturn e", level, call))
		}
	}
	cases, wanted := map[string]string{}, inCLua(t, programs)
	for i, program := range programs {
		cases[program] = wanted[i]
	}
	expect(t, vm.Config{}, cases)
}

func TestAssigningToTheEnvironmentRedirectsGlobals(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`x=1 local G=_G local function get() return x end _ENV={x=2} y=3 return get(),G.x,G.y,G._G==G`: "2,1,nil,true",
	})
}
