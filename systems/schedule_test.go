package systems_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/systems"
)

type schedule = []systems.System

func startWith(t *testing.T, declared schedule) (*game, error) {
	g := newGame(t, systems.Config{})
	for _, s := range declared {
		s.Run = func(*systems.Tick) error { return g.note(s.Name) }
		if err := g.AddSystem(s); err != nil {
			return g, err
		}
	}
	return g, g.Start()
}

func TestSystemsRunByStageThenConstraintsThenAsDeclared(t *testing.T) {
	for want, declared := range map[string]schedule{
		"c a b movement": {{Name: "c"}, {Name: "a"}, {Name: "b"}},
		"c b movement a": {{Name: "a", Stage: systems.Post}, {Name: "b"}, {Name: "c", Stage: systems.Pre}},
		"b a c movement": {{Name: "a", After: []string{"b"}}, {Name: "b"}, {Name: "c"}},
		"a c b movement": {{Name: "a"}, {Name: "b"}, {Name: "c", Before: []string{"b"}}},
		"b a movement":   {{Name: "a", Stage: systems.Post, Before: []string{"movement"}}, {Name: "b", Before: []string{"a"}}},
	} {
		g, err := startWith(t, declared)
		g.must(err)
		var names []string
		for _, s := range g.Systems() {
			names = append(names, s.Name)
		}
		equal(t, strings.Join(names, " "), want)
		g.tick(1)
		g.noted(strings.Fields(strings.Replace(want, "movement", "", 1))...)
	}
}

func TestMistakesInTheScheduleAreNamed(t *testing.T) {
	for want, declared := range map[string]schedule{
		"needs a name":          {{}},
		`"a" is declared twice`: {{Name: "a"}, {Name: "a"}},
		"every -1 ticks":        {{Name: "a", Every: -1}},
		"unknown stage 7":       {{Name: "a", Stage: 7}},
		"cycle: a after a":      {{Name: "a", After: []string{"a"}}},
		"cycle: a after b after c after a": {
			{Name: "x", After: []string{"a"}}, {Name: "a", After: []string{"b"}, Before: []string{"c"}}, {Name: "b", After: []string{"c"}}, {Name: "c"}},
		`game.lua:3: system "a" is to run after the unknown system "movemnt" (did you mean "movement"?)`: {
			{Name: "a", After: []string{"movemnt"}, Source: "game.lua:3"}},
		`of stage update cannot run after "movement" of stage post`: {{Name: "a", After: []string{"movement"}}},
	} {
		_, err := startWith(t, declared)
		fails(t, err, want)
	}
}

func TestStagesAreReadInAnyCase(t *testing.T) {
	stage, err := systems.ParseStage("POST")
	equal(t, err, nil)
	equal(t, stage, systems.Post)
	_, err = systems.ParseStage("updat")
	fails(t, err, `did you mean "update"`)
}

func TestEveryGetsTheWholeInterval(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 4})
	g.must(g.AddSystem(systems.System{Name: "slow", Every: 3, Run: func(tick *systems.Tick) error {
		return g.note("slow", tick.Number, tick.Delta, g.Now().Delta64)
	}}))
	g.system("fast", func() error { return g.note(g.Now().Delta) })
	g.start()
	g.tick(6)
	g.noted("0.25", "0.25", "slow 3 0.75 0.75", "0.25", "0.25", "0.25", "slow 6 0.75 0.75", "0.25")
}

func TestScriptsAreReplacedWholeOrNotAtAll(t *testing.T) {
	g := newGame(t, systems.Config{})
	scripts := func(name string, after ...string) *systems.Rules {
		rules := &systems.Rules{}
		g.must(rules.AddSystem(systems.System{Name: name, After: after, Run: func(*systems.Tick) error { return g.note(name) }}))
		return rules
	}
	g.system("go", func() error { return g.note("go") })
	g.must(g.SetScripts(scripts("old")))
	g.start()
	fails(t, g.SetScripts(scripts("broken", "nothing")), "unknown system")
	g.tick(1)
	g.noted("old", "go")
	g.must(g.SetScripts(scripts("new")))
	g.system("late", func() error { return g.note("late") })
	g.tick(1)
	g.noted("new", "go", "late")
}
