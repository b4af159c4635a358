package vm_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// programGrammar has what each $ and a letter may become: a Statement, one in a Loop's
// body, any Value, a Number or a Place. The first two forms of each end the
// recursion. Numbers stay small, no divisor is 0 and see prints all numbers alike,
// so that the integer subtype makes no difference. Each @ is a new name.
var programGrammar = map[byte][]string{
	'S': {"see(a,b,n)", "n=(n+1)%9", "$P=$V", "$P,$P=$V,$V", "a,b,t.x=id($V,$V)", "see($V,$V)", "n=($N)%7", "$S; $S", "local a=$V; $S",
		"if $V then $S elseif $V then $S else $S end", "for n=$N%3,3 do $L end", "for i=2,1,-1 do $L end", "for i=0.1,1,0.3 do see(i==0.1) $L end",
		"for _,b in ipairs{1,2} do $L end", "for k in next,{7} do $L end", "do local i=0 while i<2 do i=i+1 $L end end",
		"do local i=0 repeat i=i+1 local c=i keep(function() return c end); do $L end until c>1 end", "keep(function() a=id(b) n=(n+1)%9 return a,n end)",
		"do local i=0 ::@:: local b=i i=i+1 keep(function() return b,i end); do $S end if i<2 then goto @ end end",
		"do local b=$V; do $S end if $V then goto @ end local a=1; $S; ::@:: end", "see(pcall(function(...) $S; return $V end,a,2))",
		"see(pcall(function() return t.none.x end))", "see(table.unpack({$V,x=$V,$V},1,3))",
		"for _,a,b in pairs{x=$V} do $L end", "for a,b in function(_,k) if not k then return 1,n end end do $L end",
		"for _,a in ipairs(object) do $L end", "object.y=$V", "see(pcall(function() return object.none.x,1 end))"},
	'L': {"break", "see(n)", "$S", "$S; $L", "if $V then $L end", "local a=$V; keep(function() return a end); $L", "do local b=$V; keep(function() return b end); $L end"},
	'V': {"a", "b", "g", "t.x", "nil", "true", "false", "'s'", "...", "(...)", "$N", "$V and $V", "$V or $V", "($V or $V)", "($V and $V)", "not ($V)",
		"$N<$N", "$N>=$N", "($V)==($V)", "($V)~=($V)", "id($V,$V)", "(id($V))", "t:get($V)", "'x'..(n|0)..'y'", "(function(a,...) a=$V return a,b end)($V)",
		"(function(a,b) local c,d=b,a return d,c end)($V)", "deep(n*4,$V)", "last($V,$V)", "object.x", "object:get($V)", "object==t"},
	'N': {"n", "2", "0", "-3", "$N+$N", "$N-n*2", "($N)//2", "($N)%-5", "- $N", "(n~$N)", "($N&6|1)", "(n<<2>>1)", "~n", "('010'+n)", "#{n,n}", "(($V) and 1 or 2)",
		"(object+n)", "(n-object)", "#object", "math.max($N,n)"},
	'P': {"a", "b", "g", "t.x"},
}

const programFrame = `local out,kept={},{}
local function id(...) return ... end
local function keep(f) kept[#kept+1]=f end
local function see(...)
	for i=1,select('#',...) do
		local v=select(i,...)
		out[#out+1]=type(v)=='number' and ('%%.14g'):format(v+0.0) or tostring(v)
	end
end
local t={get=function(_,v) return v end} g=nil
local function deep(n,v) if n<1 then return v end return (deep(n-1,v)) end
local function last(a,b,again) if again then return select(2,a,b) end return last(a,b,true) end
local object=setmetatable({1},{__newindex=function(_,k,v) see(k,v) end,__len=function() return deep(9,3) end,
	__index=setmetatable({},{__index=function(_,k) return k==2 or deep(5,t[k]) end}),
	__add=function(_,n) return deep(20,n) end,__sub=function(n) return n end,__eq=function() return g end})
local function main(n,a,...) local b=2; %s; see(a,b,g,t.x,n) end
main(1,false,'p','q')
for _,f in ipairs(kept) do see(f()) end
return table.concat(out,' ')`

func generateProgram(seed uint64) string {
	random, names, symbol := rand.New(rand.NewPCG(seed, 54)), 0, regexp.MustCompile(`\$[A-Z]`)
	var expand func(form string, depth int) string
	expand = func(form string, depth int) string {
		names++
		return symbol.ReplaceAllStringFunc(strings.ReplaceAll(form, "@", fmt.Sprint("l", names)), func(s string) string {
			forms := programGrammar[s[1]]
			if depth == 0 {
				forms = forms[:2]
			}
			return expand(forms[random.IntN(len(forms))], max(depth-1, 0))
		})
	}
	return fmt.Sprintf(programFrame, expand("$S; $S; $S; $S", 5))
}

func TestGeneratedProgramsAgreeWithCLua(t *testing.T) {
	programs := make([]string, 1500)
	for seed := range programs {
		programs[seed] = generateProgram(uint64(seed))
	}
	wanted := inCLua(t, programs)
	for seed, program := range programs {
		if got, err := run(vm.New(vm.Config{}), program); got != wanted[seed] {
			t.Fatalf("seed %d:\n%s\n got %s (%v)\nwant %s", seed, program, got, err, wanted[seed])
		}
	}
}
