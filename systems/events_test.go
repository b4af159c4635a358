package systems_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func (g *game) noteHealth(terms ...ecs.Term) {
	systems.OnAdded(g.Room.Room, func(_ ecs.Entity, h *health) error { return g.note("added", h.Current) }, terms...)
	systems.OnChanged(g.Room.Room, func(_ ecs.Entity, old, now *health) error { return g.note("changed", old.Current, now.Current) }, terms...)
	systems.OnRemoved(g.Room.Room, func(_ ecs.Entity, h *health) error { return g.note("removed", h.Current) }, terms...)
}

func TestHandlersHearTheNetChange(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.noteHealth()
	g.start()
	e := g.Spawn(health{Current: 1})
	g.health(e).Current = 2
	g.Despawn(g.Spawn(health{}))
	g.Step(1)
	g.noted("added 2")

	g.Builtins().Health.Remove(e)
	testkit.NoError(t, g.World().Add(e, health{Current: 2}, position{}))
	g.Step(1)
	g.noted()

	g.health(e).Current = 3
	g.health(e).Current = 4
	g.Step(2)
	g.noted("changed 2 4")

	g.Despawn(e)
	g.Spawn(health{Current: 9})
	g.Step(1)
	g.noted("removed 4", "added 9")
}

func TestFiltersNarrowAHandler(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.noteHealth(ecs.With[position](), ecs.Without[net](), ecs.InStore("main"))
	g.start()
	elsewhere, err := g.World().Store("other").Spawn(nil, health{}, position{})
	testkit.NoError(t, err)
	all := []ecs.Entity{g.Spawn(health{Current: 1}, position{}), g.Spawn(health{}), g.Spawn(health{}, position{}, net{}), elsewhere}
	for _, edit := range []func(ecs.Entity){func(e ecs.Entity) { g.health(e).Current++ }, g.Despawn} {
		g.Step(1)
		for _, e := range all {
			edit(e)
		}
	}
	g.Step(1)
	g.noted("added 1", "changed 1 2", "removed 2")
}

func TestALateHandlerHearsOnlyNews(t *testing.T) {
	g := newGame(t, systems.Config{})
	e := g.Spawn(health{})
	g.start()
	g.noteHealth()
	g.Step(1)
	g.health(e).Current++
	g.system("another", func() error { return nil })
	g.Step(1)
	g.noted("changed 0 1")
}

func TestAChangeThatAnEarlierHandlerRemovedIsHeardAsARemoval(t *testing.T) {
	g := newGame(t, systems.Config{})
	systems.OnChanged(g.Room.Room, func(e ecs.Entity, _, _ *health) error { g.Despawn(e); return nil })
	g.noteHealth()
	e := g.Spawn(health{Current: 1})
	g.start()
	g.Step(1)
	g.health(e).Current = 0
	g.Step(1)
	g.noted("added 1", "removed 0")
}

func TestWatchFollowsAReference(t *testing.T) {
	type Guard struct{ Ward ecs.Entity }
	g := newGame(t, systems.Config{})
	guards := ecs.NewMap[Guard](g.World())
	wards, err := g.World().Index(guards.Component(), "ward")
	testkit.NoError(t, err)
	g.Watch(wards, g.Builtins().Health.Component(), func(guard ecs.Entity, c ecs.Change) error {
		return g.note(guard, c.Entity, c.New.Valid())
	})
	g.start()
	king, queen := g.Spawn(health{}), g.Spawn(health{})
	a, b := g.Spawn(Guard{king}), g.Spawn(Guard{king})
	g.Step(1)
	g.health(king).Current++
	g.health(queen).Current++
	g.Step(1)
	g.noted(fmt.Sprint(a, king, true), fmt.Sprint(b, king, true))
	guards.Get(b).Ward = queen
	g.Despawn(queen)
	g.Step(1)
	g.noted(fmt.Sprint(b, queen, false))
}

func TestRoundsStopAfterSixteenAndGoOnInTheNextTick(t *testing.T) {
	g := newGame(t, systems.Config{})
	e, echoes := g.Spawn(health{}), 0
	systems.OnChanged(g.Room.Room, func(_ ecs.Entity, _, now *health) error {
		g.health(e).Current = min(now.Current+1, 20)
		return nil
	})
	g.On("echo", func(any) error { echoes++; return g.Emit("echo", nil) })
	g.start()
	g.Step(1)
	g.health(e).Current = 1
	testkit.NoError(t, g.Emit("echo", nil))
	g.Step(1)
	testkit.Equal(t, g.health(e).Current, 17)
	testkit.Equal(t, echoes, 16)
	g.Step(1)
	testkit.Equal(t, g.health(e).Current, 20)
	testkit.Equal(t, echoes, 32)
}

func TestEmitCopiesItsDataAndHasALimit(t *testing.T) {
	g := newGame(t, systems.Config{MaxWaitingEvents: 2})
	g.On("goal", func(data any) error { return g.note("first", data) })
	g.On("goal", func(data any) error { return g.note("second", data) })
	g.start()
	data := map[string]any{"score": 1}
	testkit.NoError(t, g.Emit("goal", data))
	data["score"] = 2
	testkit.ErrorContains(t, g.Emit("goal", func() {}), `event "goal"`)
	testkit.NoError(t, g.Emit("unheard", nil))
	testkit.ErrorContains(t, g.Emit("goal", nil), "the limit is 2")
	g.Step(2)
	g.noted("first map[score:1]", "second map[score:1]")
}
