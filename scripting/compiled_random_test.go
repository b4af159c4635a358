package scripting_test

// These tests hold compiled Lua against the interpreter. After a change to the compiler, run their long form:
//
//	go test ./scripting -timeout 1h -run 'Interpret|Overrun' -functions 5000 -game-ticks 600

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

var (
	functions = flag.Uint64("functions", 100, "how many random functions to hold against the interpreter")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random function")
)

//go:embed testdata/compiled/world.lua
var worldScript string

// A trial is some systems in the world of world.lua.
type trial struct {
	seed     uint64
	systems  string
	entities int
	ticks    int
	wild     bool
	// With predicted, the script is a predicted.lua. It runs in a room, or with onClient in a prediction.
	predicted, onClient bool
}

func (tr trial) start() (twins, error) {
	source := scripting.Source{Name: "game.lua", Text: fmt.Sprintf("local COUNT, WILD = %d, %t %s%s", tr.entities, tr.wild, worldScript, tr.systems)}
	if tr.predicted {
		source.Name = "predicted.lua"
	}
	program, err := scripting.Compile([]scripting.Source{source}, nil)
	if err != nil {
		return twins{}, err
	}
	if tr.onClient {
		return newTwins(func() (*side, error) { return tr.startClient(program) })
	}
	return newTwins(func() (*side, error) { return tr.startRoom(program) })
}

// config has a budget that is enough to populate the world, and soon ends an endless loop.
func (tr trial) config(s *side) scripting.Config {
	return scripting.Config{Print: s.print, Instructions: 300_000 + 2000*tr.entities}
}

func (tr trial) startRoom(program *scripting.Program) (s *side, err error) {
	room := systems.NewRoom(systems.Config{Seed: tr.seed})
	s = newRoomSide(room)
	if s.scripts, err = program.Load(room, tr.config(s)); err != nil {
		return nil, err
	}
	if err := errors.Join(s.scripts.Link(), room.Start()); err != nil {
		return nil, err
	}
	_, err = room.Join(systems.Applicant{Name: "ann"})
	return s, err
}

func (tr trial) startClient(program *scripting.Program) (*side, error) {
	server, err := tr.startRoom(program)
	if err != nil {
		return nil, err
	}
	defer server.scripts.Close()
	client := systems.NewPrediction(systems.Config{Seed: tr.seed})
	world := client.World()
	for _, c := range server.sim.World().Components()[len(world.Components()):] {
		testkit.Must(world.Define(c.Schema()))
	}
	s := &side{sim: &client.Simulation, state: world.AppendState}
	s.step = func() error {
		client.BeginFrame()
		err := client.Step(client.Now().Number+1, nil, nil)
		s.log = append(s.log, fmt.Sprint("notifications ", client.Notifications(), client.Effects()))
		return err
	}
	plan := ruleset.Plan{Schedule: []string{"populate", "change", "rule"}}
	for _, name := range plan.Schedule {
		plan.Rules = append(plan.Rules, fmt.Sprintf("system %q", name))
	}
	if s.scripts, err = program.LoadPrediction(client, plan.Rules, tr.config(s)); err != nil {
		return nil, err
	}
	client.SetPlayer(testkit.Must(world.Store(ecs.MainStore).Spawn(nil, components.Player{})))
	return s, errors.Join(s.scripts.Link(), client.StartWith(plan))
}

// play compares the twins after each tick, and then calls after.
func (tr trial) play(after func(twins)) (difference, err error) {
	pair, err := tr.start()
	if err != nil {
		return nil, err
	}
	defer pair.close()
	for range tr.ticks {
		difference := pair.tick()
		if tr.onClient && pair.interpreted.overran {
			// All entities share a client's budget, of which compiled code uses less. An overrun ends the prediction.
			break
		}
		if difference != nil {
			return difference, nil
		}
		after(pair)
	}
	return nil, nil
}

// check plays the trial, and reports a difference with as few of the lines as still make one.
func (tr trial) check(t *testing.T, after func(twins)) {
	t.Helper()
	difference, err := tr.play(after)
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", tr.seed, err, tr.systems)
	}
	if difference == nil {
		return
	}
	lines := slices.Collect(strings.Lines(tr.systems))
	for _, size := range []int{8, 5, 4, 3, 2, 1, 3, 2, 1} {
		for n := len(lines) - size; n >= 0; n = min(n-1, len(lines)-size) {
			shorter, rest := tr, slices.Delete(slices.Clone(lines), n, n+size)
			shorter.systems = strings.Join(rest, "")
			if still, _ := shorter.play(func(twins) {}); still != nil {
				tr, lines, difference = shorter, rest, still
			}
		}
	}
	t.Errorf("seed %d, %d entities, wild %t: %v\n%s", tr.seed, tr.entities, tr.wild, difference, tr.systems)
}

// checkConstructs runs a system for each production, and checks how many entities ran in compiled code. Each system's
// body is the format with the production in it.
func checkConstructs(t *testing.T, format string, productions ...production) {
	t.Helper()
	tr := trial{seed: *firstSeed, entities: 20, ticks: 1}
	bodies := make([]string, len(productions))
	for n, p := range productions {
		bodies[n] = fmt.Sprintf(format, plainUse(tr.seed+uint64(n), p))
		tr.systems += system(fmt.Sprint("rule", n), bodies[n]) +
			fmt.Sprintf("World:System('after%d', { run = function() print(%q) end })\n", n, checkpoint)
	}
	tr.check(t, func(pair twins) {
		for n, p := range productions {
			name := fmt.Sprint("rule", n)
			all, compiled := pair.rows(name)
			least := all
			if p.mark == someCompiled || p.symbol == "effect" {
				least = 1
			}
			if all == 0 || compiled < least {
				t.Errorf("[%s] %s: %d of %d entities ran in compiled code; %s\n%s", p.topic, p.text,
					compiled, all, pair.compiled.scripts.Loops()[name].Describe(), bodies[n])
			}
		}
	})
}

func TestEachConstructRunsInCompiledCodeWithTheInterpretersResults(t *testing.T) {
	byTopic := map[string][]production{}
	for _, p := range grammar {
		switch {
		case p.mark == risky || p.symbol == "change":
		case p.symbol == "effect" || strings.Contains(p.text, "$effect"): // It may ruin the world for other systems.
			checkConstructs(t, "%s", p)
		default:
			byTopic[p.topic] = append(byTopic[p.topic], p)
		}
	}
	for _, productions := range byTopic {
		checkConstructs(t, "%s", productions...)
		checkConstructs(t, "for _ = 1, 1 + a.serial %% 2 do %s end", productions...) // A loop cannot run in blocks.
	}
}

// randomAuthor has up to three topics. It takes turns through them, so that few seeds cover all.
func randomAuthor(seed uint64, wild bool) *author {
	a := newAuthor(seed, []string{topics[seed/2%uint64(len(topics))]}, allCompiled, someCompiled)
	for range a.IntN(3) {
		a.topics = append(a.topics, topics[a.IntN(len(topics))])
	}
	if a.nesting = 2; wild {
		a.marks = append(a.marks, risky)
	}
	return a
}

func randomTrial(seed uint64) trial {
	tr := trial{seed: seed, entities: 30, ticks: 4, wild: seed%2 == 1}
	if seed%11 == 0 {
		tr.entities, tr.ticks = 500, 2 // The largest table then has more than one block.
	}
	a := randomAuthor(seed, tr.wild)
	tr.systems = a.changes(tr.ticks) + system("rule", a.block(2))
	return tr
}

// seeds returns the seeds of a test that runs one trial for every so many of the functions that the flags ask for.
func seeds(every uint64) (list []uint64) {
	if race.Enabled {
		every *= 5
	}
	for n := range max(*functions/every, 1) {
		list = append(list, *firstSeed+n)
	}
	return list
}

// A tally counts trials by what has happened in them, to show that they prove something.
type tally struct{ trials, compiled, mixed, failed int }

func (c *tally) check(t *testing.T, tr trial) {
	t.Helper()
	var all, compiled, faults int
	tr.check(t, func(pair twins) {
		all, compiled = pair.rows("rule")
		faults = pair.compiled.faults
	})
	c.trials++
	c.compiled += min(compiled, 1)
	c.mixed += min(compiled, all-compiled, 1)
	c.failed += min(compiled, faults, 1)
}

func TestRandomFunctionsGiveTheInterpretersResults(t *testing.T) {
	var c tally
	for _, seed := range seeds(1) {
		c.check(t, randomTrial(seed))
	}
	if t.Logf("%+v", c); c.compiled < c.trials*2/3 || c.mixed < c.trials/5 || c.failed < c.trials/10 {
		t.Errorf("the functions prove too little: %+v", c)
	}
}

func TestRandomPredictedRulesGiveTheInterpretersResults(t *testing.T) {
	var inRoom, onClient tally
	for _, seed := range seeds(6) {
		tr := randomTrial(seed)
		tr.predicted = true
		inRoom.check(t, tr)
		tr.onClient = true
		onClient.check(t, tr)
	}
	if t.Logf("%+v %+v", inRoom, onClient); inRoom.compiled < inRoom.trials/2 {
		t.Errorf("the functions prove too little: %+v in a room, and %+v on a client", inRoom, onClient)
	}
}

func TestRandomFunctionsGiveTheInterpretersResultsOnSeveralThreads(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("WebAssembly has one thread")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var c tally
	for _, seed := range seeds(200) {
		// The wild world leaves some entities to the interpreter. A function that has effects runs on one thread.
		a := newAuthor(seed, []string{"arithmetic", "functions", []string{"lists", "references"}[seed%2]}, allCompiled)
		a.nesting = 1
		tr := trial{seed: seed, entities: 31_000, ticks: 1, wild: true, systems: system("rule", a.block(1))}
		c.check(t, tr)
	}
	if c.compiled < (c.trials+1)/2 {
		t.Errorf("the functions prove too little: %+v", c)
	}
}

// Each entity loops longer than the last. Compiled code must not finish a loop that the interpreter would stop.
func TestLongLoopsOverrunTheBudgetAtTheSameEntity(t *testing.T) {
	compilable := slices.DeleteFunc(slices.Clone(grammar), func(p production) bool {
		return p.mark != allCompiled || p.symbol == "effect" || p.symbol == "change"
	})
	overruns := 0
	for _, seed := range seeds(20) {
		body := "for _ = 1, 1.5 ^ a.serial do do " + plainUse(seed, compilable[seed*37%uint64(len(compilable))]) + " end end"
		trial{seed: seed, entities: 36, ticks: 1, systems: system("rule", body)}.check(t, func(pair twins) {
			if _, compiled := pair.rows("rule"); compiled > 0 && pair.compiled.overran {
				overruns++
			}
		})
	}
	if overruns == 0 {
		t.Error("no loop ran in compiled code and then overran")
	}
}

// The interpreter charges these statements several times what they have in instructions.
func TestLoopsOfCostlyStatementsOverrunTheBudgetAtTheSameEntity(t *testing.T) {
	for _, statement := range []string{"a.b = flag", `a.kind = "ant"`, "a.ref = e", "t = { x = x, y = x }"} {
		body := "for _ = 1, 1.1 ^ (a.serial + 45) do " + strings.Repeat(statement+"\n", 200) + "end"
		trial{entities: 36, ticks: 1, systems: system("rule", body)}.check(t, func(pair twins) {
			if _, compiled := pair.rows("rule"); compiled == 0 || !pair.compiled.overran {
				t.Errorf("%s: %d entities ran in compiled code, and overran is %t", statement, compiled, pair.compiled.overran)
			}
		})
	}
}

func TestAClientsBudgetIsNotSpentOnTheBranchesThatALoopSkips(t *testing.T) {
	body := "for i = 1, 200 do if i < -a.serial then " + strings.Repeat("a.f = a.f + b.f ", 30) + "end end"
	tr := trial{entities: 20, ticks: 1, predicted: true, onClient: true, systems: "World:System('change', { run = function() end })" + system("rule", body)}
	var all, compiled int
	tr.check(t, func(pair twins) { all, compiled = pair.rows("rule") })
	if all == 0 || compiled != all {
		t.Errorf("%d of %d entities ran in compiled code", compiled, all)
	}
}

func TestACompiledPredictedRuleIsStillToldOfAFieldThatClientsLack(t *testing.T) {
	tr := trial{entities: 20, ticks: 1, predicted: true, systems: system("rule", "if a.serial == 5 then x = kept[a.slot].secret end")}
	tr.check(t, func(pair twins) {
		mistakes := fmt.Sprint(pair.compiled.scripts.PredictionMistakes())
		if _, compiled := pair.rows("rule"); compiled == 0 || !strings.Contains(mistakes, "A.secret") {
			t.Errorf("%d entities ran in compiled code, with the mistakes %s", compiled, mistakes)
		}
	})
}
