package scripting_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/systems"
)

var functions = flag.Int("functions", 150, "how many random functions to hold against the interpreter")

// ruleScript has its function's body from line 8 on.
func ruleScript(body string) string {
	return `World:Component("A", { f = "float", d = "double", i = "int", b = "bool", name = "string" })
World:Component("B", { f = "float", d = "double", i = "int", b = "bool" })
World:Component("Other") LIMIT = 7
local outer, on, tuning, touched = 2.5, true, { gain = -3, { 4 } }, nil
local function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end
World:System("drift", { stage = "pre", run = function() outer, on = outer - 1.25, Time.Tick ~= 2 end })
World:System("rule", { query = { "A", "B" }, each = function(a, b, e)
` + body + `
end })`
}

func (g *game) describe(name string) string {
	for _, s := range g.Systems() {
		if s.Name == name {
			return s.Describe()
		}
	}
	return ""
}

// An author writes random functions of the kind that is to be compiled.
type author struct {
	*rand.Rand
	wild   bool // it also risks errors, NaN and the limits of types
	locals []string
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) field(names ...string) string { return a.pick("a.", "b.", "e.A.") + a.pick(names...) }

func (a *author) number(depth int) string {
	if depth == 0 {
		if a.wild && a.IntN(12) == 0 {
			return a.pick("math.huge", "-0.0", "2147483647", "1e39", "1e308", "(0/0)", "2^53")
		}
		if a.IntN(2) == 0 {
			return a.field("f", "d", "i")
		}
		return a.pick(append([]string{"0", "1", "0.1", "(-2)", "outer", "LIMIT", "tuning.gain", "tuning[1][1]", "Time.Delta", "Time.Tick", "math.pi"}, a.locals...)...)
	}
	x, y := a.number(a.IntN(depth)), a.number(a.IntN(depth))
	switch a.IntN(9) {
	case 0:
		return fmt.Sprintf("math.%s(%s)", a.pick("abs", "floor", "ceil", "sin", "cos", "atan", "rad"), x)
	case 1:
		return fmt.Sprintf("math.%s(%s, %s%s)", a.pick("min", "max"), x, y, a.pick("", ", 1"))
	case 2:
		return fmt.Sprintf("(%s and %s or %s)", a.condition(depth-1), x, y)
	case 3:
		return fmt.Sprintf("clamp(%s, -9, %s)", x, y)
	case 4:
		return fmt.Sprintf(a.pick("(- %s)", "(%s %% 3)", "(%s / 7)", "math.sqrt(math.abs(%s))", "(%s // 2)", "(math.floor(%s) & 5)"), x)
	case 5:
		if a.wild {
			return fmt.Sprintf(a.pick("(%s / %s)", "(%s %% %s)", "(%s ^ %s)", "(%s // %s)", "(%s | %s)", "(%s << %s)",
				"math.fmod(%s, %s)", "math.log(%s, %s)", "math.atan(%s, %s)", "math.sqrt(%s - %s)", "(%s > 0 and %s)"), x, y)
		}
	}
	return fmt.Sprintf("(%s %s %s)", x, a.pick("+", "-", "*"), y)
}

func (a *author) condition(depth int) string {
	if depth == 0 {
		return a.pick(a.field("b"), a.field("b"), "on", a.field("f", "i")+" > 0")
	}
	x, y := a.condition(a.IntN(depth)), a.condition(a.IntN(depth))
	switch a.IntN(5) {
	case 0:
		return fmt.Sprintf("(not (%s))", x)
	case 1, 2:
		return fmt.Sprintf("((%s) %s (%s))", x, a.pick("and", "or", "==", "~="), y)
	}
	return fmt.Sprintf("(%s %s %s)", a.number(depth-1), a.pick("<", "<=", ">", ">=", "==", "~="), a.number(depth-1))
}

func (a *author) block(depth int) string {
	outer := len(a.locals)
	var lines []string
	for range 1 + a.IntN(4) {
		lines = append(lines, a.statement(depth))
	}
	a.locals = a.locals[:outer]
	return strings.Join(lines, ";\n")
}

func (a *author) statement(depth int) string {
	switch n := a.IntN(11); {
	case n < 3 && depth > 0:
		return fmt.Sprintf("if %s then\n%s%s\n%s end", a.condition(2), a.block(depth-1), a.pick("", "", " return"),
			a.pick("", "else "+a.block(depth-1), "elseif "+a.condition(1)+" then "+a.block(depth-1)))
	case n == 3:
		line := fmt.Sprintf("local x%d = %s", len(a.locals), a.number(3))
		a.locals = append(a.locals, fmt.Sprint("x", len(a.locals)))
		return line
	case n == 4 && len(a.locals) > 0:
		return a.pick(a.locals...) + " = " + a.number(2)
	case n == 5:
		return a.field("b") + " = " + a.condition(2)
	case n == 6 && a.wild:
		return a.field("i") + " = " + a.number(1)
	case n == 7:
		return fmt.Sprintf("%s = math.floor(clamp(%s, -1e6, 1e6))", a.field("i"), a.number(2))
	case n == 8:
		return fmt.Sprintf("%s, %s = %s, %s", a.field("f"), a.field("d"), a.field("d"), a.field("f"))
	}
	return a.field("f", "d") + " = " + a.number(3)
}

// populate fills one long table and some short ones, the same for the same seed.
func populate(g *game, seed uint64, wild bool) (entities []ecs.Entity) {
	random, world := rand.New(rand.NewPCG(seed, 1)), g.World()
	number := func() float64 {
		if edges := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.MaxFloat32, 5e-324}; wild && random.IntN(400) == 0 {
			return edges[random.IntN(len(edges))]
		}
		return []float64{float64(random.IntN(7) - 3), random.NormFloat64() * 10}[random.IntN(2)]
	}
	patch := func(name string) ecs.Patch {
		whole := random.IntN(21) - 10
		if wild && random.IntN(400) == 0 {
			whole = []int{math.MaxInt32, math.MinInt32}[random.IntN(2)]
		}
		c, err := world.Component(name)
		testkit.NoError(g.T, err)
		p, err := c.Patch(ecs.Fields{"f": number(), "d": number(), "i": whole, "b": random.IntN(2) == 0})
		testkit.NoError(g.T, err)
		return p
	}
	for store, n := range []int{1, 3, 64, 65, 257 + random.IntN(60)} {
		for range n {
			e, err := world.Store(fmt.Sprint(store)).Spawn(nil, patch("A"), patch("B"))
			testkit.NoError(g.T, err)
			entities = append(entities, e)
		}
	}
	return entities
}

func bitsOf(value any) any {
	switch value := value.(type) {
	case float32:
		return math.Float32bits(value)
	case float64:
		return math.Float64bits(value)
	}
	return value
}

func sameWorlds(a, b *game, entities []ecs.Entity) error {
	for _, e := range entities {
		table, _ := a.World().Locate(e)
		for _, c := range table.Components() {
			x, y := a.World().Get(e, c), b.World().Get(e, b.World().Components()[c.ID()])
			for i, f := range x.Schema().Fields() {
				if got, want := x.Get(f), y.Get(y.Schema().Fields()[i]); bitsOf(got) != bitsOf(want) {
					return fmt.Errorf("entity %d has %s.%s = %v compiled, and %v interpreted", e, c.Name(), f.Name, got, want)
				}
			}
		}
	}
	return nil
}

func TestCompiledFunctionsGiveTheInterpretersBitsAndErrors(t *testing.T) {
	count, failed, unaided := uint64(*functions), 0, 0
	if race.Enabled {
		count /= 5
	}
	for seed := range count {
		wild := seed%2 == 1
		body := (&author{Rand: rand.New(rand.NewPCG(seed, 0)), wild: wild}).block(2)
		compiled, interpreted := start(t, ruleScript(body)), start(t, ruleScript("touched = true; "+body))
		if how := compiled.describe("rule"); how != "compiled" && !wild || interpreted.describe("rule") == "compiled" {
			t.Fatalf("seed %d: %s\n%s", seed, how, body)
		}
		entities := populate(compiled, seed, wild)
		populate(interpreted, seed, wild)
		for range 3 {
			got, want := compiled.Tick(), interpreted.Tick()
			if err := sameWorlds(compiled, interpreted, entities); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("seed %d: %v\ncompiled: %v\ninterpreted: %v\n%s", seed, err, got, want, body)
			}
			if want != nil {
				failed++
			}
		}
		// This budget is too small to interpret a whole block.
		frugal := setup{script: ruleScript(body), instructions: 500}.start(t)
		if populate(frugal, seed, wild); frugal.Tick() == nil {
			unaided++
		}
	}
	if failed == 0 || unaided < int(count)/2 {
		t.Errorf("the functions prove too little: %d ticks raised an error, and %d of %d functions ran without the interpreter", failed, unaided, count)
	}
}

func TestWhatKeepsAFunctionFromBeingCompiledIsNamed(t *testing.T) {
	for body, want := range map[string]string{
		"a.f = clamp(a.f + b.d * Time.Delta, 0, LIMIT)":   "compiled",
		"if not on then print(a.f) end":                   "compiled",
		"for i = 1, a.i do a.f = tuning[i] end":           "compiled",
		"a.b = e.Other == nil or a.name == 'x'":           "compiled",
		"a.f = (Vector2.new(a.f, b.f) * 2).magnitude":     "compiled",
		"if a.b then e:Despawn() end":                     "compiled, except at game.lua:8: it calls Despawn",
		"if not math.max(a.b and 1) then\nprint(a.f) end": "compiled, except at game.lua:9: it calls print",
		"a.f = 1\nprint(a.f)":                             "interpreted: game.lua:9: it calls print",
		"a.f = math.random()":                             "interpreted: game.lua:8: it calls math.random",
		"while true do a.i = 1 end":                       "interpreted: game.lua:8: it never returns",
		"outer = outer + a.f":                             "interpreted: game.lua:8: it sets an outer variable",
		"tuning.gain = a.f":                               "interpreted: game.lua:8: it sets gain of something that is not a component",
		"a.name = 'x'":                                    "interpreted: game.lua:8: it sets A.name, which is of type string",
		"a.f = #('n' .. a.f)":                             "interpreted: game.lua:8: it joins strings",
		"a.f = e.asset":                                   "interpreted: game.lua:8: it uses the entity's asset",
	} {
		if got := start(t, ruleScript(body)).describe("rule"); got != want {
			t.Errorf("%q is %q, want %q", body, got, want)
		}
	}
}

func TestAFunctionThatWouldMakeAHugeProgramIsInterpreted(t *testing.T) {
	numbered := func(format string, count int) (text string) {
		for n := range count {
			text += strings.ReplaceAll(format, "#", fmt.Sprint(n))
		}
		return text
	}
	for body, want := range map[string]string{
		numbered("local x# = # ", 150) + "if a.b then goto done end " + numbered("x# = a.f ", 150) +
			numbered("if a.i == # then goto done end ", 100) + "::done:: a.f = x1": "too many branches",
		"if on then return end " + numbered("a.f = # ", 2000): "more than 2000 instructions",
	} {
		if got := start(t, ruleScript(body)).describe("rule"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCompiledCallsAndJumpsGiveTheInterpretersResults(t *testing.T) {
	const functions = `function nothing() end
		function two(x) return x, -x end
		function some(x) if x > 0 then return x, 1 elseif x < -1 then return end return two(x) end
		function bump(c, by) c.d = c.d + (by or 1) return c.b end `
	for _, body := range []string{
		"a.f, a.d = two(b.f)",
		"a.f = math.max(0, two(b.f)) a.b = nothing() == nil",
		"local x, y, z = some(b.f) a.f, a.d, a.b = x or 5, y or 6, z == nil",
		"a.f = some(b.f)",
		"if a.b and bump(b) or bump(e.B, a.f) then a.d = b.d end",
		"local x = a.b and b.f local y = x or b.b and a.i or nil a.b = y == x a.d = y or 0",
		"if a.b then goto last end a.f = 1 if b.b then goto last end a.d = 2 ::last:: b.d = a.f + a.d",
		"a.b = math.min(b.b) a.d = math.max(b.f)",
	} {
		compiled, interpreted := start(t, functions+ruleScript(body)), start(t, functions+ruleScript("touched = true; "+body))
		entities := populate(compiled, 1, false)
		populate(interpreted, 1, false)
		got, want := compiled.Tick(), interpreted.Tick()
		err, how := sameWorlds(compiled, interpreted, entities), compiled.describe("rule")
		if err != nil || how != "compiled" || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: %s: %v\ncompiled: %v\ninterpreted: %v", body, how, err, got, want)
		}
	}
}

func TestCompiledCodeFollowsItsSurroundings(t *testing.T) {
	g := start(t, `
		World:Component("N", { n = "double" })
		local step, debugging, scale = 1, false, math.abs
		World:OnStart(function() World:Spawn({ N = {} }) end)
		World:System("add", { query = { "N" }, each = function(v)
			v.n = v.n + scale(step)
			if debugging then print("at", v.n) end
		end })
		local changes = {
			function() step = -10 end,
			function() scale = function(x) return x * 2 end end,
			function() debugging = true end,
			function() debugging, step = false, "many" end,
		}
		World:System("change", { run = function() print(World:First("N").N.n); (changes[Time.Tick] or print)() end })`)
	for range 4 {
		testkit.NoError(t, g.Tick())
	}
	if got, want := strings.Join(g.printed, ","), "1,11,-9,at -29,-29"; got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
	if err := g.Tick(); err == nil || !strings.Contains(err.Error(), "game.lua:11:") {
		t.Errorf("doubling a word gave %v", err)
	}
}

func TestASteadyCompiledSystemAllocatesNothingForItsEntities(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	g := setup{script: ruleScript("if a.b then a.f = a.f + b.d * Time.Delta end"), instructions: 500}.start(t)
	idle := testing.AllocsPerRun(20, func() { testkit.NoError(t, g.Tick()) })
	populate(g, 1, false)
	if busy := testing.AllocsPerRun(20, func() { testkit.NoError(t, g.Tick()) }); busy > idle {
		t.Errorf("a tick allocates %v times with entities, and %v without", busy, idle)
	}
}

func TestAnInterpretedBlockCountsAgainstTheBudget(t *testing.T) {
	g := setup{script: ruleScript(strings.Repeat("a.f = a.f + 1 ", 200) + "a.d = 0/0"), instructions: 500}.start(t)
	if populate(g, 1, false); !errors.Is(g.Tick(), systems.ErrOverrun) {
		t.Error("blocks that store NaN were not left to the interpreter")
	}
}
