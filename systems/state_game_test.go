package systems_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type (
	Beast struct {
		Name   string
		Mood   uint8 `net:"values=calm|angry|sad"`
		Weight float64
		Prey   ecs.Entity
		Meals  []string
		Met    []ecs.Entity
	}
	// Scar is first used late, in a loop.
	Scar struct{ Depths []float32 }
	// Fuse burns down through OnChanged, for longer than a tick has rounds.
	Fuse struct{ Left int32 }
	bite struct {
		Beast  ecs.Entity
		Damage int32
	}
)

// A jungle is a game that uses all that a state holds, and notes all that it hears.
type jungle struct {
	*game
	beast  *ecs.Template
	beasts ecs.Map[Beast]
	herd   *ecs.Query1[Beast]
}

// newJungle returns a room that has not started.
func newJungle(t *testing.T, seed uint64) *jungle {
	j := &jungle{game: newGame(t, systems.Config{Seed: seed, Sight: true, KeepPlayers: true, MaxPlayers: 6, ReconnectSeconds: 0.4})}
	j.beasts, j.herd = ecs.NewMap[Beast](j.World()), ecs.NewQuery1[Beast](j.World())
	var err error
	j.beast, err = j.World().DefineAsset("beast", "wild", net{}, position{}, Beast{}, health{Current: 9, Max: 9})
	testkit.NoError(t, err)
	j.declarePlayers()
	j.declareCommands()
	j.declareHandlers()
	j.OnStart(func() error { return j.Send("breed", nil, 0) })
	j.system("roam", j.roam)
	testkit.NoError(t, j.AddSystem(systems.System{Name: "hunt", Every: 5, Run: j.hunt}))
	return j
}

func (j *jungle) somewhere() position {
	return position{X: j.Rand().Float32() * 30, Y: j.Rand().Float32() * 30}
}

func (j *jungle) anyBeast() ecs.Entity { return pick(j.Rand(), j.herd.AppendEntities(nil)) }

func pick(random *rand.Rand, entities []ecs.Entity) ecs.Entity {
	if len(entities) == 0 {
		return ecs.None
	}
	return entities[random.IntN(len(entities))]
}

func (j *jungle) declarePlayers() {
	j.OnJoin(func(player ecs.Entity, options any) error {
		if team := j.Rand().Int32N(3); team > 0 {
			testkit.NoError(j.T, j.World().Add(player, components.Team{ID: team}))
		}
		scout := j.Spawn(net{}, j.somewhere(), owner{Player: player}, components.Sight{Radius: 8}, components.Agent{})
		j.Spawn(net{To: components.ToTeam}, owner{Player: player}, parent{Entity: scout})
		return j.note("joined", player, options)
	})
	j.OnDisconnect(func(player ecs.Entity) error { return j.note("disconnected", player) })
	j.OnReconnect(func(player ecs.Entity) error { return j.note("reconnected", player) })
	j.OnLeave(func(player ecs.Entity) error { return j.note("left", player) })
}

func (j *jungle) declareCommands() {
	testkit.NoError(j.T, j.AddCommand(systems.Command{Name: "breed", Run: func(ecs.Record, ecs.Entity) error {
		for j.herd.Count() < 12 {
			_, err := j.World().Spawn(j.beast, j.somewhere(), Beast{Name: fmt.Sprint("bête ", j.Rand().IntN(99)), Weight: j.Rand().NormFloat64()})
			testkit.NoError(j.T, err)
		}
		return j.Send("breed", nil, j.Rand().Float64())
	}}))
	testkit.NoError(j.T, systems.Define(j.Room.Room, systems.Command{Name: "bite", From: systems.FromPlayer, Announce: true}, func(b *bite, player ecs.Entity) error {
		if j.health(b.Beast).Current -= b.Damage; j.health(b.Beast).Current <= 0 {
			j.Despawn(b.Beast)
		}
		return j.note("bitten", *b, player)
	}))
	j.command("blink", func(player ecs.Entity) error {
		view, wild := j.Views().Of(player), j.World().Store("wild")
		view.SetHidden(wild, !view.Hidden(wild))
		return j.note("blinked", player)
	})
	j.command("stall", func(ecs.Entity) error { return fmt.Errorf("%w: %w", systems.Refusal("too slow"), systems.ErrOverrun) })
	j.command("light", func(ecs.Entity) error {
		j.Spawn(Fuse{Left: 40})
		return j.Emit("echo", map[string]any{"left": 40, "at": j.anyBeast()})
	})
}

func (j *jungle) declareHandlers() {
	systems.OnAdded(j.Room.Room, func(e ecs.Entity, b *Beast) error { return j.note("born", e, *b) })
	systems.OnChanged(j.Room.Room, func(e ecs.Entity, old, now *Beast) error { return j.note("changed", e, *old, *now) }, ecs.InStore("wild"))
	systems.OnRemoved(j.Room.Room, func(e ecs.Entity, b *Beast) error { return j.NotifyAbout(e, "died", b.Name) })
	prey, err := j.World().Index(j.beasts.Component(), "prey")
	testkit.NoError(j.T, err)
	j.Watch(prey, j.Builtins().Health.Component(), func(hunter ecs.Entity, change ecs.Change) error {
		b := j.beasts.Get(hunter)
		b.Meals = append(b.Meals, fmt.Sprint(change.Entity))
		return j.note("watched", hunter, change.Kind)
	})
	fuses := ecs.NewMap[Fuse](j.World())
	burn := func(e ecs.Entity, fuse *Fuse) error {
		if fuses.Get(e).Left--; fuse.Left == 0 {
			j.Despawn(e)
		}
		return j.note("burnt", e, fuse.Left)
	}
	systems.OnAdded(j.Room.Room, burn)
	systems.OnChanged(j.Room.Room, func(e ecs.Entity, _, now *Fuse) error { return burn(e, now) })
	j.On("echo", func(data any) error {
		if echo := data.(map[string]any); echo["left"].(float64) > 0 {
			testkit.NoError(j.T, j.Emit("echo", map[string]any{"left": echo["left"].(float64) - 1, "at": echo["at"]}))
		}
		return j.note("echoed", data)
	})
}

func (j *jungle) roam() error {
	for e, at := range ecs.NewQuery1[position](j.World()).All() {
		at.X, at.Y = at.X+j.Rand().Float32()-0.5, at.Y+j.Rand().Float32()-0.5
		if j.Now().Number > 20 && j.Rand().IntN(80) == 0 {
			testkit.NoError(j.T, j.World().Add(e, Scar{Depths: []float32{at.X, at.Y}}))
		}
	}
	return nil
}

func (j *jungle) hunt(tick *systems.Tick) error {
	hunter, prey := j.anyBeast(), j.anyBeast()
	if hunter == ecs.None {
		return nil
	}
	b := j.beasts.Get(hunter)
	b.Prey, b.Mood, b.Met = prey, uint8(j.Rand().IntN(3)), j.AppendNear(b.Met, j.somewhere(), 6)
	testkit.NoError(j.T, j.NotifyAbout(hunter, "roared", []any{prey}))
	testkit.NoError(j.T, j.Send("bite", ecs.Fields{"beast": prey, "damage": 5}, float64(j.Rand().IntN(3))/3))
	return j.note("hunted", *tick)
}

// visit does what players might. It depends on nothing but the seed, the tick and the room.
func (j *jungle) visit(seed uint64) {
	random := rand.New(rand.NewPCG(seed, j.Now().Number))
	for range 3 {
		player, beast := pick(random, j.Players()), pick(random, j.herd.AppendEntities(nil))
		switch n := random.IntN(60); {
		case n < 6:
			joined, err := j.Join(systems.Applicant{Name: "visitor", Identity: []string{"", "ada", "bo"}[n%3], Options: float64(n)})
			_ = j.note("asked to join", joined, err)
		case n < 8:
			j.Disconnect(player)
		case n == 8:
			_ = j.Reconnect(player) // it may be refused
		case n == 9:
			j.Leave(player)
		case n == 10:
			_ = j.Kick(player, "rude") // there may be no player
		case n < 13:
			j.SetOpen(random.IntN(3) > 0)
		case n < 17:
			_ = j.SetInput(player, components.AgentInput{MoveX: random.Float32(), Buttons: -int32(n), Pressed: 1})
		case n < 21:
			_ = j.SetAim(player, components.Aim{Active: true, Y: random.Float32(), Target: beast})
		case n < 26:
			j.Submit(player, systems.Request{Name: []string{"blink", "blink", "light", "light", "stall"}[n-21], Sequence: uint64(n)})
		default:
			j.Submit(player, systems.Request{Name: "bite", Params: ecs.Fields{"beast": beast, "damage": 2.0}, Reflex: n%2 == 0})
		}
	}
}

// visitors calls a function in each tick's intake.
type visitors func()

func (v visitors) Intake()  { v() }
func (v visitors) Observe() {}

// report tells what happened in the last tick, what each player sees, and what the world holds.
func (j *jungle) report() string {
	lines := append(j.notes, fmt.Sprint(j.Now(), j.Joinable(), j.Seated(), j.results, j.departures, j.heard))
	j.notes = nil
	for _, player := range j.Players() {
		for _, e := range j.World().Query(ecs.Filter{}).AppendEntities(nil) {
			if access := j.Views().Of(player).Access(e); access != 0 {
				lines = append(lines, fmt.Sprint(player, " sees ", e, access))
			}
		}
	}
	return strings.Join(append(lines, describeWorld(j.World())...), "\n")
}

// describeWorld has a line for each entity, in the order in which queries visit them.
func describeWorld(w *ecs.World) (lines []string) {
	for table := range w.Query(ecs.Filter{}).Tables() {
		for row, e := range table.Entities() {
			line := fmt.Appendf(nil, "%d %s/%s", e, table.Store().Name(), w.AssetOf(e).Name())
			for _, c := range table.Components() {
				for _, f := range c.Schema().Fields() {
					line = fmt.Appendf(line, " %s.%s=%v", c.Name(), f.Name, table.Record(c, row).Get(f))
				}
			}
			lines = append(lines, string(line))
		}
	}
	return lines
}
