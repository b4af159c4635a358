package systems_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func useThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// reader declares a system that can run beside any other reader.
func (g *game) reader(name string, run func() error) {
	g.T.Helper()
	reads := []*ecs.Component{g.Builtins().Position.Component()}
	testkit.NoError(g.T, g.AddSystem(systems.System{Name: name, Reads: reads, Run: func(*systems.Tick) error { return run() }}))
}

func TestOnlyIndependentNeighboursShareAStep(t *testing.T) {
	g := newGame(t, systems.Config{})
	of := func(c ...*ecs.Component) []*ecs.Component { return c }
	h, o, v := g.Builtins().Health.Component(), g.Builtins().Owner.Component(), g.Builtins().Velocity.Component()
	for _, s := range []systems.System{
		{Name: "a", Reads: of(h)},
		{Name: "b", Reads: of(h), Writes: of(o)},
		{Name: "writes-what-is-read", Writes: of(h)},
		{Name: "writes-what-is-written", Writes: of(h)},
		{Name: "reads-what-is-written", Reads: of(h)},
		{Name: "undeclared"},
		{Name: "c", Reads: of(h)},
		{Name: "after", Reads: of(h), After: []string{"c"}, Before: []string{"d"}},
		{Name: "d", Reads: of(h)},
		{Name: "seldom", Reads: of(v), Every: 2},
		{Name: "e", Reads: of(h)},
		{Name: "late", Reads: of(v), Stage: systems.Post},
	} {
		s.Run = func(*systems.Tick) error { return nil }
		testkit.NoError(t, g.AddSystem(s))
	}
	g.start()
	testkit.Equal(t, fmt.Sprint(g.Groups()), "[[a b] [writes-what-is-read] [writes-what-is-written] [reads-what-is-written] "+
		"[undeclared] [c] [after] [d] [seldom] [e] [seek] [movement late]]")
	testkit.ErrorContains(t, g.AddSystem(systems.System{Name: "x", Writes: of(nil), Run: g.Systems()[0].Run}), "nil component")
}

func TestFaultsOfSystemsSideBySideComeInScheduleOrder(t *testing.T) {
	useThreads(t, 4)
	g := newGame(t, systems.Config{})
	g.Spawn(position{})
	placed, secondFailed := ecs.NewQuery1[position](g.World()), make(chan struct{})
	g.reader("first", func() error {
		<-secondFailed // which never happens on one thread
		placed.Parallel(panicInPart)
		return nil
	})
	g.reader("second", func() error {
		defer close(secondFailed)
		return errors.New("two")
	})
	g.Faults().Watch(func(f systems.Fault) {
		_ = g.note(f.Rule, f.Message, strings.Contains(f.Traceback, "panicInPart"))
	})
	g.start()
	g.SetUsualTime(time.Second)
	testkit.ErrorContains(t, g.Tick(), `system "first": panic: one`)
	g.noted(`system "first" panic: one true`, `system "second" two false`)
	testkit.Equal(t, g.World().Alive(g.Spawn()), true)
}

func panicInPart(ecs.Table1[position]) { panic("one") }

func TestThreadsFollowRecentTimesAndTimingsAddUpToTheTick(t *testing.T) {
	useThreads(t, 4)
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, systems.Config{})
		unit := time.Millisecond
		g.reader("long", func() error { <-time.After(3 * unit); return nil })
		g.reader("short", func() error { <-time.After(unit); return nil })
		g.start()
		for _, want := range []string{"4ms 3ms 1ms", "3ms 2.25ms 750µs"} {
			start := time.Now()
			g.Step(1)
			took := map[string]time.Duration{}
			for _, timing := range g.Timings() {
				took[timing.Name] = timing.Took
			}
			testkit.Equal(t, fmt.Sprint(time.Since(start), took["long"], took["short"]), want)
		}
		unit = 10 * time.Microsecond
		g.Step(20)
		testkit.Equal(t, g.FirstGroupThreads(), 1)
	})
}

func TestADeclaredSystemCannotChangeTheRoomEvenAlone(t *testing.T) {
	g := newGame(t, systems.Config{})
	var act func() error
	g.reader("reader", func() error { return act() })
	g.command("wave", func(ecs.Entity) error { return nil })
	g.start()
	player, dice := g.join(""), g.Rand()
	silent := func(f func()) func() error { return func() error { f(); return nil } }
	for name, action := range map[string]func() error{
		"Spawn":       func() error { _, err := g.World().Spawn(nil); return err },
		"Join":        func() error { _, err := g.Join(systems.Applicant{}); return err },
		"Send":        func() error { return g.Send("wave", nil, 0) },
		"Emit":        func() error { return g.Emit("x", nil) },
		"Notify":      func() error { return g.NotifyAll("x", nil) },
		"Kick":        func() error { return g.Kick(player, "") },
		"SetInput":    func() error { return g.SetInput(player, components.AgentInput{}) },
		"SetAim":      func() error { return g.SetAim(player, components.Aim{}) },
		"AddSystem":   func() error { return g.AddSystem(systems.System{}) },
		"Rand":        silent(func() { dice.Float64() }),
		"Reseed":      silent(func() { g.Reseed(1) }),
		"Submit":      silent(func() { g.Submit(player, systems.Request{Name: "wave"}) }),
		"Leave":       silent(func() { g.Leave(player) }),
		"Disconnect":  silent(func() { g.Disconnect(player) }),
		"Despawn":     silent(func() { g.Despawn(player) }),
		"AppendOwned": silent(func() { g.AppendOwned(nil, player) }),
		"AppendNear":  silent(func() { g.AppendNear(nil, position{}, 1) }),
		"Close":       silent(func() { g.Close("") }),
		"SetHidden":   silent(func() { g.Views().Of(player).SetHidden(g.World().Stores()[0], true) }),
		"OnLoad":      silent(func() { g.OnLoad(nil) }),
	} {
		act = action
		if err := g.Tick(); err == nil || !strings.Contains(err.Error(), ecs.ErrFrozen.Error()) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	alike(t, g.Players(), []ecs.Entity{player})
	testkit.Equal(t, dice.Uint64(), newGame(t, systems.Config{}).Rand().Uint64())
}

func TestSystemsSideBySideMayLookAroundWithKeepPositions(t *testing.T) {
	useThreads(t, 4)
	g := newGame(t, systems.Config{})
	g.KeepPositions()
	var row []ecs.Entity
	for x := range 100 {
		row = append(row, g.Spawn(position{X: float32(x)}))
	}
	var meeting sync.WaitGroup
	meeting.Add(2)
	var found [2][]ecs.Entity
	for i, radius := range []float32{2, 200} {
		g.reader(fmt.Sprint(i), func() error {
			meeting.Done()
			meeting.Wait()
			found[i] = g.AppendNear(nil, position{}, radius)
			return nil
		})
	}
	g.start()
	g.SetUsualTime(time.Second)
	g.Step(1)
	alike(t, found, [2][]ecs.Entity{row[:3], row})
}
