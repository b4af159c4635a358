package scripting_test

import (
	"errors"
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

// populate fills one long table and some short ones, the same in every game.
func populate(g *game) (entities []ecs.Entity) {
	random, world := rand.New(rand.NewPCG(1, 1)), g.World()
	number := func() float64 {
		return []float64{float64(random.IntN(7) - 3), random.NormFloat64() * 10}[random.IntN(2)]
	}
	patch := func(name string) ecs.Patch {
		c, err := world.Component(name)
		testkit.NoError(g.T, err)
		p, err := c.Patch(ecs.Fields{"f": number(), "d": number(), "i": random.IntN(21) - 10, "b": random.IntN(2) == 0})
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
		entities := populate(compiled)
		populate(interpreted)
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
	populate(g)
	if busy := testing.AllocsPerRun(20, func() { testkit.NoError(t, g.Tick()) }); busy > idle {
		t.Errorf("a tick allocates %v times with entities, and %v without", busy, idle)
	}
}

func TestAnInterpretedBlockCountsAgainstTheBudget(t *testing.T) {
	g := setup{script: ruleScript(strings.Repeat("a.f = a.f + 1 ", 200) + "a.d = 0/0"), instructions: 500}.start(t)
	if populate(g); !errors.Is(g.Tick(), systems.ErrOverrun) {
		t.Error("blocks that store NaN were not left to the interpreter")
	}
}

func TestAFunctionWhoseRowsAllNeedTheInterpreterIsReportedUntilTheyDoNot(t *testing.T) {
	g := start(t, ruleScript("if tuning.gain < 0 then print(a.f) end a.f = 1")+`
		World:System("calm", { run = function() if Time.Tick == 2 then tuning.gain = 1 end end })`)
	populate(g)
	for tick := range 40 {
		want := map[int]string{
			0: "compiled, except at game.lua:8: it calls print", 2: "interpreted: game.lua:8: it calls print",
			39: "compiled, except at game.lua:8: it calls print",
		}[tick]
		if got := g.describe("rule"); want != "" && got != want {
			t.Errorf("after %d ticks the rule is %q, want %q", tick, got, want)
		}
		testkit.NoError(t, g.Tick())
	}
}

func TestATableThatIsReplacedInEveryTickIsNotCompiledInAgain(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	allocations := func(replace string) float64 {
		g := start(t, ruleScript("a.f = tuning[1][1] + (tuning[a.i + 20] or 0)")+`
			local other = { { 5 } }
			World:System("swap", { run = function() `+replace+` end })`)
		populate(g)
		testkit.NoError(t, errors.Join(g.Tick(), g.Tick()))
		return testing.AllocsPerRun(20, func() { testkit.NoError(t, g.Tick()) })
	}
	if steady, replaced := allocations(""), allocations("tuning, other = other, tuning"); replaced > steady {
		t.Errorf("a tick allocates %v times if the table is replaced, and %v times if not", replaced, steady)
	}
}

func TestAGotoIntoALoopSkipsWhatLiesBeforeTheLoop(t *testing.T) {
	g := start(t, `
		World:Component("N", { n = "double", skip = "bool" })
		World:OnStart(function() World:Spawn({ N = { n = 1 } }) World:Spawn({ N = { n = 5, skip = true } }) end)
		World:System("sum", { query = { "N" }, each = function(v)
			local n, sum, rounds = v.n, 0, 0
			if v.skip then goto middle end
			sum = n * 10
			::top:: sum = sum + n * 10
			::middle:: rounds = rounds + 1
			if rounds < 2 then goto top end
			v.n = sum
		end })
		World:System("show", { run = function() for _, v in World:Query("N") do print(v.n) end end })`)
	testkit.NoError(t, g.Tick())
	if got, want := strings.Join(g.printed, ","), "30,50"; got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
}

func TestWhatPairsAndIpairsReturnCanBeTakenApart(t *testing.T) {
	for body, want := range map[string]string{
		"local _, _, first = pairs(long) v.n = first and 1 or 2":                                                      "2",
		"local step, _, first = ipairs(short) local _, list = ipairs(long) for i in step, list, first do v.n = i end": "3",
	} {
		g := start(t, `
			World:Component("N", { n = "double" })
			local short, long = { 1 }, { 1, 2, 3 }
			World:OnStart(function() World:Spawn({ N = {} }) end)
			World:System("rule", { query = { "N" }, each = function(v) `+body+` end })
			World:System("show", { run = function() print(World:First("N").N.n) end })`)
		testkit.NoError(t, g.Tick())
		if got := strings.Join(g.printed, ","); got != want {
			t.Errorf("%s gave %s, want %s", body, got, want)
		}
	}
}
