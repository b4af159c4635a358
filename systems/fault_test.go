package systems_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestAFailingSystemKeepsItsEditsAndIsLoggedOnce(t *testing.T) {
	for want, fail := range map[string]func() error{
		`system "bad": oops`:        func() error { return errors.New("oops") },
		`system "bad": panic: oops`: func() error { panic("oops") },
	} {
		g := newGame(t, systems.Config{})
		g.Spawn(health{})
		living := ecs.NewQuery1[health](g.World())
		g.system("bad", func() (err error) {
			for range living.All() {
				g.Spawn(position{})
				err = fail()
			}
			return err
		})
		placed := ecs.NewQuery1[position](g.World())
		g.system("good", func() error { return g.note(placed.Count()) })
		g.start()
		for range 4 {
			testkit.ErrorContains(t, g.Tick(), want)
		}
		g.noted("1", "2", "3", "4")
		testkit.Equal(t, strings.Count(g.Log.String(), "a rule failed"), 1)
		testkit.Equal(t, strings.Contains(g.Log.String(), "fault_test.go"), strings.Contains(want, "panic"))
	}
}

func TestErrorsThatDifferOnEveryTickDoNotFloodTheLog(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 1})
	g.system("bad", func() error { return fmt.Errorf("oops %d", g.Now().Number) })
	g.start()
	for range 100 {
		testkit.ErrorContains(t, g.Tick(), "oops")
	}
	testkit.Equal(t, strings.Count(g.Log.String(), "a rule failed"), 8+1)
}

func TestTheLogCountsWhatItLeavesOutAndCutsLongMessages(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 1})
	g.system("bad", func() error { return errors.New(strings.Repeat("x", 1<<20)) })
	g.start()
	for range 100 {
		testkit.ErrorContains(t, g.Tick(), "xxx")
	}
	testkit.Equal(t, strings.Count(g.Log.String(), "\n"), 2)
	testkit.Equal(t, strings.HasSuffix(g.Log.String(), "tick=61 count=60\n"), true)
	testkit.Equal(t, len(g.Log.String()) < 10_000, true)
}

func TestAHandlerThatPanicsHearsItsOtherEventsAndIsLoggedWithACount(t *testing.T) {
	g := newGame(t, systems.Config{})
	heard := 0
	systems.OnAdded(g.Room.Room, func(e ecs.Entity, _ *health) error {
		if e%2 == 1 {
			panic(e)
		}
		heard++
		return nil
	})
	for range 100 {
		g.Spawn(health{})
	}
	g.start()
	testkit.ErrorContains(t, g.Tick(), "panic: 1")
	testkit.Equal(t, heard, 50)
	testkit.Equal(t, strings.Count(g.Log.String(), "\n"), 1)
	testkit.Equal(t, strings.Contains(g.Log.String(), "count=50 ") && strings.Contains(g.Log.String(), "fault_test.go"), true)
}

func TestThreeOverrunsInARowSwitchARuleOff(t *testing.T) {
	g := newGame(t, systems.Config{})
	runs := map[string]int{}
	overrun := func(rule string) error {
		if runs[rule]++; runs[rule] == 3 {
			return nil
		}
		return fmt.Errorf("game.lua:4: %w", systems.ErrOverrun)
	}
	g.system("slow", func() error { return overrun("system") })
	g.system("emit", func() error { return g.Emit("ping", nil) })
	g.On("ping", func(any) error { return overrun("handler") })
	g.start()
	for tick := 1; tick <= 9; tick++ {
		testkit.Equal(t, errors.Is(g.Tick(), systems.ErrOverrun), tick != 3 && tick <= 6)
	}
	alike(t, runs, map[string]int{"system": 6, "handler": 6})
	testkit.Equal(t, strings.Count(g.Log.String(), "switched off"), 2)
	alike(t, g.Faults().SwitchedOff(), []string{`system "slow"`, `handler of the event "ping"`})
	g.Scripts().FinishReload()
	testkit.Equal(t, len(g.Faults().SwitchedOff()), 0)
}

func TestStartReturnsTheFaultOfAHook(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.OnStart(func() error { panic("oops") })
	testkit.ErrorContains(t, g.Start(), "OnStart: panic: oops")
}

func TestAVisibilityRuleThatPanicsHides(t *testing.T) {
	g := newGame(t, systems.Config{})
	fine, broken := g.Spawn(net{}, health{Max: 1}), g.Spawn(net{}, health{})
	g.AddVisibilityRule(g.Builtins().Health.Component(), func(_, e ecs.Entity) bool { return 1/g.health(e).Max > 0 })
	g.start()
	view := g.Views().Of(g.join(""))
	testkit.ErrorContains(t, g.Tick(), "the visibility rule for Health: panic")
	testkit.Equal(t, view.Sees(fine), true)
	testkit.Equal(t, view.Sees(broken), false)
}
