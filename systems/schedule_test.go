package systems_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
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
		"c a b seek movement": {{Name: "c"}, {Name: "a"}, {Name: "b"}},
		"c b seek movement a": {{Name: "a", Stage: systems.Post}, {Name: "b"}, {Name: "c", Stage: systems.Pre}},
		"b a c seek movement": {{Name: "a", After: []string{"b"}}, {Name: "b"}, {Name: "c"}},
		"a c b seek movement": {{Name: "a"}, {Name: "b"}, {Name: "c", Before: []string{"b"}}},
		"b seek a movement":   {{Name: "a", Stage: systems.Post, Before: []string{"movement"}}, {Name: "b", Before: []string{"a"}}},
	} {
		g, err := startWith(t, declared)
		testkit.NoError(t, err)
		var names []string
		for _, s := range g.Systems() {
			names = append(names, s.Name)
		}
		testkit.Equal(t, strings.Join(names, " "), want)
		g.Step(1)
		g.noted(strings.Fields(strings.NewReplacer("seek", "", "movement", "").Replace(want))...)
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
		testkit.ErrorContains(t, err, want)
	}
}

func TestStagesAreReadInAnyCase(t *testing.T) {
	stage, err := systems.ParseStage("POST")
	testkit.Equal(t, err, nil)
	testkit.Equal(t, stage, systems.Post)
	_, err = systems.ParseStage("updat")
	testkit.ErrorContains(t, err, `did you mean "update"`)
}

func TestEveryGetsTheWholeInterval(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 4})
	testkit.NoError(t, g.AddSystem(systems.System{Name: "slow", Every: 3, Run: func(tick *systems.Tick) error {
		return g.note("slow", tick.Number, tick.Delta, g.Now().Delta64)
	}}))
	g.system("fast", func() error { return g.note(g.Now().Delta) })
	g.start()
	g.Step(6)
	g.noted("0.25", "0.25", "slow 3 0.75 0.75", "0.25", "0.25", "0.25", "slow 6 0.75 0.75", "0.25")
}

func TestScriptsAreReplacedWholeOrNotAtAll(t *testing.T) {
	g := newGame(t, systems.Config{})
	scripts := func(name string, after ...string) *systems.Rules {
		rules := &systems.Rules{}
		testkit.NoError(t, rules.AddSystem(systems.System{Name: name, After: after, Run: func(*systems.Tick) error { return g.note(name) }}))
		return rules
	}
	g.system("go", func() error { return g.note("go") })
	testkit.NoError(t, g.Scripts().Set(scripts("old")))
	g.start()
	testkit.ErrorContains(t, g.Scripts().Set(scripts("broken", "nothing")), "unknown system")
	g.Step(1)
	g.noted("old", "go")
	testkit.NoError(t, g.Scripts().Set(scripts("new")))
	g.system("late", func() error { return g.note("late") })
	g.Step(1)
	g.noted("new", "go", "late")
}
