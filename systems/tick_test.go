package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/systems"
)

type observer struct{ intake, observe func() }

func (o observer) Intake()  { o.intake() }
func (o observer) Observe() { o.observe() }

func TestTheOrderOfATick(t *testing.T) {
	g := newGame(t, systems.Config{})
	var player, made ecs.Entity
	g.OnLoad(func() error { return g.note("load") })
	g.OnStart(func() error { return g.note("start", g.Now().Number) })
	g.On("made", func(any) error { made = g.Spawn(net{}); return g.note("event") })
	systems.OnAdded(g.Room.Room, func(ecs.Entity, *health) error { return g.note("change") })
	g.system("make", func() error { testkit.NoError(t, g.Emit("made", nil)); g.Spawn(health{}); return g.note("system") })
	g.command("go", func(ecs.Entity) error { return g.note("command", g.Now().Number) })
	g.OnJoin(func(ecs.Entity, any) error { return g.note("join") })
	g.Attach(observer{
		intake:  func() { player = g.join(""); g.Submit(player, systems.Request{Name: "go"}) },
		observe: func() { testkit.NoError(t, g.note("seen", g.Views().Of(player).Sees(made))) },
	})
	testkit.ErrorContains(t, g.Tick(), "has not started")
	g.start()
	testkit.ErrorContains(t, g.Start(), "already started")
	g.Step(1)
	g.noted("start 0", "load", "join", "command 1", "system", "change", "event", "seen true")
}

func TestUnixIsTheClockOrAFixedDatePlusRoomTime(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 2})
	g.start()
	before := g.Now().Unix
	g.Step(3)
	testkit.Equal(t, g.Now().Seconds, 1.5)
	testkit.Equal(t, g.Now().Unix-before, 1.5)
	g = newGame(t, systems.Config{Clock: func() time.Time { return time.UnixMilli(7250) }})
	testkit.Equal(t, g.Now().Unix, 7.25)
}

func TestMovementAddsVelocityAfterUpdate(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 4})
	e, still := g.Spawn(position{X: 1}, components.Velocity{Y: -8, Z: 2}), g.Spawn(position{X: 1})
	g.system("push", func() error { g.Builtins().Velocity.Get(e).X += 4; return nil })
	g.start()
	g.Step(2)
	testkit.Equal(t, *g.Builtins().Position.Get(e), position{X: 4, Y: -4, Z: 1})
	testkit.Equal(t, *g.Builtins().Position.Get(still), position{X: 1})
}

// skirmish plays a game of chance, and returns all that happened in it.
func skirmish(t *testing.T, seed uint64) string {
	g := newGame(t, systems.Config{Seed: seed, Sight: true})
	g.system("fight", func() error {
		rng := g.Rand()
		player := g.Players()[rng.IntN(4)]
		near := g.AppendNear(nil, position{X: rng.Float32() * 9}, 2)
		e := g.Spawn(net{}, health{}, owner{Player: player}, components.Sight{Radius: 1},
			position{X: rng.Float32() * 9}, components.Velocity{Y: rng.Float32()})
		if len(near) > 3 {
			g.Despawn(near[0])
			testkit.NoError(t, g.World().Add(e, parent{Entity: near[1]}))
		}
		return g.note(near, *g.Builtins().Position.Get(e), g.AppendOwned(nil, player), g.Views().Of(player).Personal())
	})
	systems.OnRemoved(g.Room.Room, func(e ecs.Entity, _ *health) error { return g.note(e) })
	g.start()
	for i := range int32(4) {
		testkit.NoError(t, g.World().Add(g.join(""), components.Team{ID: i % 3}))
	}
	g.Step(100)
	return fmt.Sprint(g.notes)
}

func TestOneSeedGivesOneGame(t *testing.T) {
	first := skirmish(t, 7)
	testkit.Equal(t, skirmish(t, 7) == first, true)
	testkit.Equal(t, skirmish(t, 8) == first, false)
}

func TestTicksPassTwoToThe32(t *testing.T) {
	g := newGame(t, systems.Config{TickRate: 1, ReconnectSeconds: 4})
	since := func(what string) error { return g.note(what, int64(g.Now().Number)-1<<32) }
	testkit.NoError(t, g.AddSystem(systems.System{Name: "slow", Every: 3, Run: func(*systems.Tick) error { return since("slow") }}))
	g.command("late", func(ecs.Entity) error { return since("late") })
	g.OnLeave(func(ecs.Entity) error { return since("left") })
	g.start()
	g.SkipTo(1<<32 - 3)
	testkit.NoError(t, g.Send("late", nil, 3))
	g.Disconnect(g.join(""))
	g.Step(6)
	g.noted("slow -1", "late 0", "left 1", "slow 2")
	testkit.Equal(t, g.Now().Seconds, 1<<32+3)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	for _, sight := range []bool{false, true} {
		g := &game{Room: testroom.New(t, systems.Config{Sight: sight})}
		wounded, changes := ecs.NewQuery1[health](g.World()), 0
		var found []ecs.Entity
		g.system("heal", func() error {
			for _, h := range wounded.All() {
				h.Current++
			}
			found = g.AppendNear(found[:0], position{}, 5)
			found = g.AppendOwned(found, g.OwnerOf(found[0]))
			return nil
		})
		systems.OnChanged(g.Room.Room, func(ecs.Entity, *health, *health) error { changes++; return nil })
		g.start()
		for i := range int32(4) {
			player := g.join("")
			testkit.NoError(t, g.World().Add(player, components.Team{ID: i % 2}))
			for x := range 50 {
				g.Spawn(net{}, health{}, owner{Player: player}, parent{Entity: player}, components.Agent{},
					position{X: float32(x)}, components.Velocity{Y: 0.1}, components.Sight{Radius: 3})
			}
		}
		g.Step(5)
		changes = 0
		testkit.Equal(t, testing.AllocsPerRun(20, func() { testkit.NoError(t, g.Tick()) }), 0)
		testkit.Equal(t, changes, 21*200)
	}
}
