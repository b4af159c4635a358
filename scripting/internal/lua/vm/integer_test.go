package vm_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// inCLua returns the one result of each script.
func inCLua(t *testing.T, programs []string) []string {
	t.Helper()
	if _, err := exec.LookPath("lua5.4"); err != nil {
		t.Skip("lua5.4 is not installed, so there is nothing to compare with")
	}
	var driver strings.Builder
	for _, program := range programs {
		fmt.Fprintf(&driver, "print((select(2,pcall(assert(load([==[%s]==],'=a.lua'))))))\n", program)
	}
	reference := exec.CommandContext(t.Context(), "lua5.4", "-")
	reference.Stdin = strings.NewReader(driver.String())
	output, err := reference.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.4: %v: %s", err, output[max(len(output)-500, 0):])
	}
	return strings.Split(string(output), "\n")
}

// Each recipe is one step of a hash or a generator. It changes the state x, and may use
// the byte b. It sets r if its output is not its state. M is the mask of 32 bits.
var usualRecipes = map[string]string{
	"FNV-1a":           `x = ((x ~ b) * 16777619) & M`,
	"FNV-1a in two":    `x = x ~ b; x = (x * 0x01000193) % 4294967296`,
	"FNV-1a by shifts": `x = x ~ b; x = (x + (x << 1) + (x << 4) + (x << 7) + (x << 8) + (x << 24)) & M`,
	"djb2":             `x = ((x << 5) + x + b) & M`,
	"djb2 split":       `x = x * 33; x = x + b; x = x & M`,
	"sdbm":             `x = (b + (x << 6) + (x << 16) - x) & M`,
	"Jenkins":          `x = (x + b) & M; x = (x + (x << 10)) & M; x = x ~ x >> 6`,
	"murmur3": `local k = (b * 0x1010101 * 0xcc9e2d51) & M; k = (k << 15 | k >> 17) & M; x = x ~ (k * 0x1b873593) & M
		x = ((x << 13 | x >> 19) * 5 + 0xe6546b64) & M; r = ((x ~ x >> 16) * 0x85ebca6b) & M; r = ((r ~ r >> 13) * 0xc2b2ae35) & M`,
	"CRC32":        `x = x ~ b; for _ = 1, 8 do x = x >> 1 ~ 0xedb88320 & -(x & 1) end; r = ~x & M`,
	"ANSI C":       `x = (x * 1103515245 + 12345) % 2147483648; r = x // 65536 % 32768`,
	"Borland":      `x = (22695477 * x + 1) & M`,
	"Park-Miller":  `x = x * 950706376 % 2147483647`,
	"Java":         `x = (x * 0x5DEECE66D + 11) & ((1 << 48) - 1); r = x >> 16`,
	"xorshift32":   `x = x ~ (x << 13) & M; x = x ~ x >> 17; x = x ~ x << 5; x = x & M`,
	"mulberry32":   `x = (x + 0x6D2B79F5) & M; r = ((x ~ x >> 15) * (x | 1)) & M; r = r ~ (r + (r ~ r >> 7) * (r | 61)) & M; r = r ~ r >> 14`,
	"PCG hash":     `x = (x * 747796405 + 2891336453) & M; r = ((x >> ((x >> 28) + 4) ~ x) * 277803737) & M; r = r >> 22 ~ r`,
	"rotation":     `local n = b % 32; x = (x << n | x >> (32 - n)) & M ~ b`,
	"byte swap":    `x = (x << 24 | (x & 0xff00) << 8 | x >> 8 & 0xff00 | x >> 24) & M ~ b`,
	"popcount":     `x = (x * 69069 + 1) & M; r = x - (x >> 1 & 0x55555555); r = (r & 0x33333333) + (r >> 2 & 0x33333333); r = ((r + (r >> 4) & 0x0f0f0f0f) * 0x01010101 & M) >> 24`,
	"high word":    `x = (x * 0x9E3779B1 >> 32) + b`,
	"Fibonacci":    `x = (x + b) * 0x9E3779B97F4A7C15 >> 32`,
	"signed":       `x = ((x * 1540483477 + b & M) ~ 0x80000000) - 0x80000000`,
	"spatial hash": `x = (x * 73856093 ~ b * 19349663 ~ -x * 83492791) % 4294967291`,
	"exact //":     `x = x * 2000000011 // 1000000007 % 4294967291`,
}

// These keep more than 53 bits between expressions.
var wideRecipes = map[string]string{
	"FNV-1a split":    `x = x ~ b; x = x * 16777619; x = x & M`,
	"FNV-1a wrapped":  `local function u32(n) return n & M end x = u32((x ~ b) * 16777619)`,
	"FNV-1a 64":       `x = (x ~ b) * 0x100000001b3`,
	"djb2 unmasked":   `x = x * 33 + b; r = x % 1000`,
	"ANSI C split":    `x = x * 1103515245 + 12345; x = x % 2147483648`,
	"high word split": `x = x * 0x9E3779B1; x = x // 4294967296 + b`,
	"cancellation":    `local p, q = x * 0x9E3779B1, x * 0x9E3779B0; x = (p - q + b) & M`,
	"rotation split":  `local high = x << 24; x = (high | x >> 8) & M`,
	"xorshift64":      `x = x ~ x << 13; x = x ~ x >> 7; x = x ~ x << 17`,
	"splitmix64":      `x = x + 0x9E3779B97F4A7C15; r = (x ~ x >> 30) * 0xBF58476D1CE4E5B9; r = (r ~ r >> 27) * 0x94D049BB133111EB; r = r ~ r >> 31`,
	"PCG":             `x = x * 6364136223846793005 + 1442695040888963407; r = ((x >> 18 ~ x) >> 27) & M`,
	"named constant":  `local K <const> = 0x9E3779B97F4A7C15; x = x * K >> 32`,
	"rotation 64":     `x = x << 23 | x >> 41`,
	"popcount 64":     `x = x * 0x10001 + b; r = x - (x >> 1 & 0x5555555555555555)`,
	"maxinteger":      `x = (x * 31 + b) & math.maxinteger`,
	"printed":         `x = x * 16777619; r = #("%x"):format(x)`,
	"packed":          `x = string.unpack("<I4", string.pack("<i8", x * 0x3779B1 * 511))`,
	"unpacked":        `x = string.unpack("<i8", string.pack("<I4I4", x, x)) % 1000003`,
	"parsed":          `x = tonumber(("%x%08x"):format(x, x), 16) % 1000003`,
}

var refusal = regexp.MustCompile(`^a\.lua:\d+: .*(2\^53|53 bits|no integer representation)`)

func TestHashesAndGeneratorsGiveCLuasAnswerOrAnError(t *testing.T) {
	const frame = `local M, x, out = 0xffffffff, %d, {}
		for i = 1, 40 do local b, r = (i * %d) %% 256; %s
		out[i] = ("%%d"):format(r or x) end return table.concat(out, " ")`
	var programs, names []string
	for _, recipes := range []map[string]string{usualRecipes, wideRecipes} {
		for name, recipe := range recipes {
			random := rand.New(rand.NewPCG(1, 2))
			for range 8 {
				names, programs = append(names, name), append(programs, fmt.Sprintf(frame, random.Uint32(), random.IntN(256), recipe))
			}
		}
	}
	wanted := inCLua(t, programs)
	for i, program := range programs {
		got, err := run(vm.New(vm.Config{}), program)
		if got != wanted[i] && (err == nil || usualRecipes[names[i]] != "" || !refusal.MatchString(err.Error())) {
			t.Errorf("%s:\n got %.80s (%v)\nwant %.80s", names[i], got, err, wanted[i])
		}
	}
}

// An integerAuthor writes random expressions over the locals a, b and c.
type integerAuthor struct {
	*rand.Rand
	splits     bool
	statements []string
}

func (w *integerAuthor) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *integerAuthor) expression(depth int) string {
	if depth == 0 {
		return w.pick("a", "b", "c", "a", "b", fmt.Sprint(w.Uint32()), fmt.Sprint(w.IntN(70)-3), fmt.Sprintf("%#x", w.Uint64()), fmt.Sprint(w.Int64()))
	}
	x := w.expression(depth - 1)
	var e string
	switch w.IntN(6) {
	case 0:
		e = fmt.Sprintf("(%s %s)", w.pick("-", "~"), x)
	case 1:
		e = fmt.Sprintf("(%s %s %d)", x, w.pick("<<", ">>"), w.IntN(70)-3)
	case 2:
		if e = fmt.Sprintf("(%s %% (%s | 1))", x, w.expression(0)); w.IntN(2) == 0 {
			e = strings.Replace(e, " % (", " // (", 1)
		}
	default:
		e = fmt.Sprintf("(%s %s %s)", x, w.pick("+", "-", "*", "*", "&", "|", "~"), w.expression(w.IntN(depth)))
	}
	if w.splits && w.IntN(3) == 0 {
		w.statements = append(w.statements, fmt.Sprintf("local v%d = %s", len(w.statements), e))
		return fmt.Sprint("v", len(w.statements)-1)
	}
	return e
}

func TestRandomIntegerExpressionsGiveCLuasAnswer(t *testing.T) {
	programs := make([]string, 3000)
	for seed := range programs {
		w := &integerAuthor{Rand: rand.New(rand.NewPCG(uint64(seed), 7)), splits: seed%2 == 1}
		last := w.expression(1+w.IntN(4)) + w.pick(" & 0xffffffff", " >> 11", " % 1000003", " % -4294967296")
		programs[seed] = fmt.Sprintf("local a, b, c = %d, %d, %d\n%s\nreturn %s", w.Uint32(), w.Int32()-1<<30, w.IntN(9), strings.Join(w.statements, "\n"), last)
	}
	wanted, refused := inCLua(t, programs), 0
	for seed, program := range programs {
		got, err := run(vm.New(vm.Config{}), program)
		if err != nil && seed%2 == 1 && refusal.MatchString(err.Error()) {
			refused++ // Only an expression that is split over statements may be.
		} else if got != wanted[seed] {
			t.Errorf("seed %d:\n%s\n got %s (%v)\nwant %s", seed, program, got, err, wanted[seed])
		}
	}
	if refused > len(programs)/4 {
		t.Errorf("%d of the split expressions were refused, which is more than half", refused)
	}
}

func TestIntegersPastTheLimitOfADouble(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`local h=2166136261 for _,b in ipairs{("goblin"):byte(1,-1)} do h=((h~b)*16777619)&0xffffffff end return h`: "936399230",
		`local v=0xdeadbeef return ((v<<24)|(v>>8))&0xffffffff, 1<<62, -1>>11, 0x7fffffffffffffff%10`:               "4024348094,4611686018427387904,9007199254740991,7",
		"local h=0xdeadbeef\nh=h*16777619\nreturn h&0xff":                                                           "a.lua:3: number (local 'h') has reached 2^53, so its low bits may be lost; mask it in the expression that calculates it, as in (a * b) & 0xffffffff",
		`return -1>>1`: "a.lua:1: the integer 9223372036854775807 does not fit into a number, which has 53 bits; mask it in the same expression, as in (a << b) & 0xffffffff",
		`return math.tointeger(2^60), math.type(2^60), math.type(math.maxinteger), ("%d"):format(math.maxinteger)`: "nil,float,integer,9007199254740992",
		`local o=setmetatable({},{__band=function(a,b) return a end,__mul=function() return 7 end}) local n=1<<30
			return type(n*n&o), n*n&o, o*2%4, ("5"+n*0)%3`: "number,1152921504606846976,3,2",
	})
}

func TestLargeFloatsAreLeftAlone(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		`return 1e300%7, 2^60%7, 1e18//3, 1e10*1e10, 10000000000*10000000000`:                          "1,1,333333333333333312,1e+20,1e+20",
		`local gold=1 for _=1,200 do gold=gold*1.5 end return gold%1000`:                               "912",
		`local t={1e20,1e10,.5} return t[1]%1, t[1]//1000, t[2]*t[2]//10, t[1]%1000.0, t[1]*t[3]%t[3]`: "0,100000000000000000,1e+19,0,0",
		`local n,zero=5,0 return n%math.huge, n%math.maxinteger, n//zero, n%zero, -n//2, -n%3`:         "5,5,inf,nan,-3,1",
		`local m,x=2^31,1 for _=1,99 do x=(x*1103515245+12345)%m end return x`:                         "1091449984",
	})
}

// The locals of the cases below.
const wideLocals = "local a, b, t = 0xdeadbeef, 0x9e3779b1, {cost = 1e15, level = 20, a = 0xdeadbeef}\n"

func TestIntegersAndFloatsTogetherGiveCLuasAnswer(t *testing.T) {
	programs := []string{
		`return t.cost * (1 << t.level)`,
		`return (t.level & 7) * (t.cost * 3 + 1) * 1001`,
		`return (1 << t.level) * t.cost // 3 + -(t.level | 1) * t.cost`,
		`local h = 2166136261 for _, c in ipairs{("goblin"):byte(1, -1)} do h = ((h ~ c) * 16777619) % 2^32 end return h`,
		`local h = a for c = 1, 40 do h = ((h ~ c) * b) % 2^32 end return h`,
		`local h = 1 for c = 1, 40 do h = (h * b + c) % 2^32 end return h`,
		`return (a * b) % 2^32`,
		`return (a << 30 | 1) % 2^32 + (a << 30 | 1) / 3`,
		`return t.cost * 1000001 % 1000.0`,
		`local function f(s) if s < 1 then s = s * 2^31 end return (s * 1103515245 + 12345) % 2147483648 end return f(1700000001)`,
		`local s = 1700000001 local function never() s = 0.5 end return (s * 1103515245 + 12345) % 2147483648`,
		`local s, r = 0.5 local function set() s = a end set() return s * b % 1000003`,
		`local s, r = 0.5 for _ = 1, 2 do r = s * b % 1000003 s = a end return r`,
		`local s, r s, r = a + 0.0, 1 return s * b % 1000003`,
		`local s = t.level > 0 and a / 1 or 0.5 return s * b % 1000003`,
		`local p, m = 16777619, 4294967296 local r = a * p - (a * p // m) * m return r & 0xffffffff`,
		`return math.fmod(a * 16777619, 4294967296)`,
		`return math.fmod(t.a * -16777619, 1 << 32)`,
		`local fmod = math.fmod return fmod(a * b, t.level + 1000003)`,
		`return math.fmod(t.a * b, 4294967296) & 0xffff`,
		`return math.fmod(a * b, 2^32) + math.fmod(t.cost * t.cost, 1000) + math.fmod("7", "4")`,
		`local gold = t.cost * 1000 local rest = gold - t.cost * 999 return rest % 7 + math.fmod(gold, 7) + gold // 1001`,
	}
	for i, program := range programs {
		programs[i] = `return ("%.17g"):format((function() ` + wideLocals + program + ` end)())`
	}
	for i, want := range inCLua(t, programs)[:len(programs)] {
		if got, err := run(vm.New(vm.Config{}), programs[i]); got != want {
			t.Errorf("%s:\n got %s (%v)\nwant %s", programs[i], got, err, want)
		}
	}
}

func TestLostBitsDoNotReachABitOperatorThroughLocals(t *testing.T) {
	for _, program := range []string{
		`local p = a * 16777619 local lo = p - (p // 1000003) * 1000003 return lo & 0xffff`,
		`local p = a * b local q = p // 65537 return q & 0xffff`,
		`local p, q = a * b, a * (b - 1) local d = p - q local e = d + 1 return e >> 1`,
		`local p, q = a * b, 0 local function low() return ~q end q = t and p // 65537 or 0 return low()`,
		`local p = a * b return math.fmod(p, 1000003) & 0xffff`,
		`local p = a * b if not t then p = 0.5 end local r = p % 1000003 return r | 0`,
	} {
		if got, err := run(vm.New(vm.Config{}), wideLocals+program); err == nil || !strings.HasPrefix(err.Error(), "a.lua:2: ") || !refusal.MatchString(err.Error()) {
			t.Errorf("%s: got %s (%v)", program, got, err)
		}
	}
}

func TestALoopEndsAtTheLargestInteger(t *testing.T) {
	const count = `local function count(a,b,c) local n,last=0 for i=a,b,c do n,last=n+1,i end return n,last-b end
		local max,min=math.maxinteger,math.mininteger return `
	expect(t, vm.Config{}, map[string]string{
		count + `count(max-2,max,1)`:    "3,0",
		count + `count(max,max,1)`:      "1,0",
		count + `count(max-5,max,2)`:    "3,-1",
		count + `count(min+2,min,-1)`:   "3,0",
		count + `count(max,max-2,-1)`:   "3,0",
		count + `count(1,max,1<<51)`:    "4,-2251799813685247",
		count + `count(1e17,1e17+99,1)`: "a.lua:1: 'for' step is too small to change the initial value 100000000000000000, since a number has 53 bits",
	})
}
