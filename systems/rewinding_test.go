package systems_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

var slowLine = systems.Latency{RoundTrip: time.Second}

// A pastModel keeps every position of every tick, and which steps were teleports.
type pastModel struct {
	*game
	at       map[uint64]map[ecs.Entity]position
	jumpedAt map[[2]uint64]bool // by tick and entity
}

// place returns where a player saw a living object at a fractional tick.
func (m *pastModel) place(e, player ecs.Entity, tick float64) (at position, existed bool) {
	if m.OwnerOf(e) == player {
		return *m.Builtins().Position.Get(e), true
	}
	whole, f := math.Modf(tick)
	a, existed := m.at[uint64(whole)][e]
	if f == 0 {
		return a, existed
	}
	b, exists := m.at[uint64(whole)+1][e]
	if !existed || m.jumpedAt[[2]uint64{uint64(whole) + 1, uint64(e)}] {
		return b, exists
	}
	mix := func(a, b float32) float32 { return float32(float64(a) + float64((float64(b)-float64(a))*f)) }
	return position{X: mix(a.X, b.X), Y: mix(a.Y, b.Y), Z: mix(a.Z, b.Z)}, existed
}

func TestRewoundQuestionsAgreeWithAModelOfThePast(t *testing.T) {
	for _, plane := range []space.Plane{space.XY, space.XZ} {
		random := rand.New(rand.NewPCG(1, uint64(plane)))
		spread := func(width float32) position {
			return position{X: (random.Float32() - 0.5) * width, Y: (random.Float32() - 0.5) * width, Z: (random.Float32() - 0.5) * width}
		}
		m := &pastModel{newGame(t, systems.Config{MaxRewindSeconds: 0.5, Plane: plane}), map[uint64]map[ecs.Entity]position{}, map[[2]uint64]bool{}}
		b, world := m.Builtins(), m.World()
		placed := ecs.NewQuery1[position](world)
		var players [2]ecs.Entity
		var drawn [2]float64
		hits := 0
		m.system("ask", func() error {
			for i, player := range players {
				// The model puts the objects where they were, in indexes that know nothing of time.
				var places space.Places
				var obstacles space.Obstacles
				places.Reset(world, b.Position.Component())
				obstacles.Reset(world, b.Position.Component(), b.Collider.Component())
				obstacles.SetWalls(new(space.Walls), ecs.None)
				for e := range placed.All() {
					if at, existed := m.place(e, player, drawn[i]); existed {
						if places.Add(e, at); b.Collider.Has(e) {
							obstacles.Add(e, plane.Project(at), b.Collider.Get(e))
						}
					}
				}
				for n := 0; n < 20 && m.Now().Number > 1; n++ {
					at, radius := spread(40), []float32{0, 3, 12, float32(math.Inf(1))}[n%4]
					filter := space.Filter{SeenBy: player}
					if n%3 == 0 {
						filter.With = []*ecs.Component{b.Health.Component()}
					}
					alike(t, m.AppendNearMatching(nil, at, radius, filter), places.AppendNear(nil, at, radius, filter))
					testkit.Equal(t, m.Nearest(at, radius, filter), places.Nearest(at, radius, filter))
					from, way := plane.Project(at), plane.Project(spread(1))
					got, found := m.Raycast(from, way, float64(radius), filter)
					want, _ := obstacles.Raycast(from, way, float64(radius), filter)
					if testkit.Equal(t, got, want); found {
						hits++
					}
				}
			}
			return nil
		})
		m.start()
		for i := range players {
			players[i] = m.join("")
			m.SetLatency(players[i], slowLine)
		}
		var objects []ecs.Entity
		for tick := uint64(1); tick <= 80; tick++ {
			for len(objects) < 60 {
				parts := []any{spread(40)}
				for _, part := range []any{components.Collider{Width: 1 + random.Float32()*3}, health{}, owner{Player: players[random.IntN(2)]}} {
					if random.IntN(2) == 0 {
						parts = append(parts, part)
					}
				}
				objects = append(objects, m.Spawn(parts...))
			}
			world.Despawn(objects[0])
			objects = objects[1:]
			random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
			m.at[tick] = map[ecs.Entity]position{}
			for i, e := range objects {
				at, step := b.Position.Get(e), spread(2)
				if i < 3 && !m.jumpedAt[[2]uint64{tick - 1, uint64(e)}] {
					step.X, m.jumpedAt[[2]uint64{tick, uint64(e)}] = -float32(math.Copysign(20, float64(at.X))), true
				} else if i > 50 {
					step = position{}
				}
				at.X, at.Y, at.Z = at.X+step.X, at.Y+step.Y, at.Z+step.Z
				m.at[tick][e] = *at
			}
			for i, player := range players {
				drawn[i] = max(float64(tick)-1-float64(random.IntN(14*8+1))/8, 1)
				m.SetDrawn(player, drawn[i])
			}
			m.Step(1)
		}
		if hits < 500 {
			t.Errorf("only %d rays hit", hits)
		}
	}
}

// A track is a room with a runner whose x is the number of the tick, so a ray's length tells which tick it saw.
type track struct {
	*game
	player, runner ecs.Entity
	seen           float64
}

func newTrack(t *testing.T, config systems.Config) *track {
	k := &track{game: newGame(t, config)}
	k.runner = k.Spawn(position{}, components.Collider{Width: 1})
	look := func(ecs.Entity) error {
		hit, _ := k.Raycast(space.Point{X: -0.5}, space.Point{X: 1}, 1000, space.Filter{SeenBy: k.player})
		k.seen = math.Round(hit.Distance*1000) / 1000
		return nil
	}
	k.system("run", func() error {
		k.Builtins().Position.Get(k.runner).X = float32(k.Now().Number)
		return look(ecs.None)
	})
	noteSeen := func(_ ecs.Record, player ecs.Entity) error { _ = look(player); return k.note(k.seen) }
	testkit.NoError(t, k.AddCommand(systems.Command{Name: "look", From: systems.FromPlayer, Run: noteSeen}))
	k.start()
	k.player = k.join("")
	return k
}

func TestAClaimIsCutToWhatTheServerHasMeasured(t *testing.T) {
	near := systems.Latency{RoundTrip: 100 * time.Millisecond, Lead: 50 * time.Millisecond}
	for _, c := range []struct {
		seconds     float64
		latency     systems.Latency
		claim, want float64 // in tick 100
	}{
		{0.5, near, 93.25, 93.25},
		{0.5, near, 1, 88}, // 300 ms and 3 ticks
		{0.5, systems.Latency{RoundTrip: -time.Hour}, 1, 92.5},
		{0.5, slowLine, 1, 85},
		{0.25, slowLine, 1, 92.5},
		{math.Inf(1), systems.Latency{RoundTrip: math.MaxInt64}, 0.5, 1},
		{-1, near, 93, 100},
		{0.5, near, 99.5, 99},
		{0.5, near, 100, 100},
		{0.5, near, 1e300, 100},
		{0.5, near, math.NaN(), 100},
		{0.5, near, math.Inf(-1), 100},
	} {
		k := newTrack(t, systems.Config{MaxRewindSeconds: c.seconds})
		k.Step(99)
		k.SetLatency(k.player, c.latency)
		k.SetDrawn(k.player, c.claim)
		if k.Step(1); k.seen != c.want {
			t.Errorf("%+v: the ray saw tick %v", c, k.seen)
		}
	}
}

func TestEachCommandAndInputHasItsOwnMoment(t *testing.T) {
	k := newTrack(t, systems.Config{MaxRewindSeconds: 0.5})
	k.SetLatency(k.player, systems.Latency{RoundTrip: 200 * time.Millisecond})
	k.Step(50)
	testkit.Equal(t, k.seen, 44) // Without a claim, the round trip counts.

	k.SetDrawn(k.player, 46.5)
	k.Submit(k.player, systems.Request{Name: "look", Drawn: 43.25})
	k.Submit(k.player, systems.Request{Name: "look", Drawn: 2})
	k.Submit(k.player, systems.Request{Name: "look"})
	k.Submit(k.join(""), systems.Request{Name: "look", Drawn: 40})
	k.Submit(k.player, systems.Request{Name: "look", Drawn: 43, Reflex: true})
	k.Step(1)
	k.noted("43.25", "37.5", "46.5", "46.5", "50")
	testkit.Equal(t, k.seen, 46.5)

	k.Step(1)
	testkit.Equal(t, k.seen, 47.5)
	k.SetReflexAims(k.player, true)
	k.Step(1)
	testkit.Equal(t, k.seen, 53)
}

func TestAColliderThatLetsAllPassByNowIsNotHit(t *testing.T) {
	k := newTrack(t, systems.Config{MaxRewindSeconds: 0.5})
	k.SetLatency(k.player, slowLine)
	k.Step(20)
	testkit.Equal(t, k.seen, 5)
	k.Builtins().Collider.Get(k.runner).Response = components.Pass
	k.Step(1)
	testkit.Equal(t, k.seen, 0)
}

func TestSeenByNeedsAPlayerAndAHistory(t *testing.T) {
	k := newTrack(t, systems.Config{})
	testkit.Equal(t, k.Rewinds(), false)
	testkit.ErrorContains(t, k.Tick(), `sets "maxRewindSeconds"`)
	k = newTrack(t, systems.Config{MaxRewindSeconds: 1})
	k.player = k.runner
	testkit.ErrorContains(t, k.Tick(), "seenBy must be a player")
}

// crowd returns a room of moving colliders, 4 units apart, whose player is 5.5 ticks behind.
func crowd(t testing.TB, side int, config systems.Config) (*systems.Room, ecs.Entity) {
	room := systems.NewRoom(config)
	for i := range side * side {
		_, err := room.World().Spawn(nil, position{X: float32(i % side * 4), Y: float32(i / side * 4)}, components.Velocity{X: 3}, components.Collider{Width: 1})
		testkit.NoError(t, err)
	}
	testkit.NoError(t, room.Start())
	player, err := room.Join(systems.Applicant{})
	testkit.NoError(t, err)
	for range 10 {
		testkit.NoError(t, room.Tick())
	}
	room.SetDrawn(player, 5.5)
	return room, player
}

func TestARewoundQuestionExaminesOnlyWhatIsNear(t *testing.T) {
	room, player := crowd(t, 100, systems.Config{MaxRewindSeconds: 0.5})
	filter, at := space.Filter{SeenBy: player}, position{X: 202, Y: 200}
	_, found := room.Raycast(space.XY.Project(at), space.Point{X: 1}, math.Inf(1), filter)
	work := room.Index().Obstacles().Work()
	found = found && room.Nearest(at, float32(math.Inf(1)), filter) != ecs.None
	work += room.Index().Places().Work()
	found = found && len(room.AppendNearMatching(nil, at, 5, filter)) > 0
	if work += room.Index().Places().Work(); !found || work > 300 {
		t.Errorf("found %v, after examining %d things among 10,000", found, work)
	}
}

func BenchmarkRewinding(b *testing.B) {
	room, player := crowd(b, 100, systems.Config{MaxRewindSeconds: 0.5})
	for name, seenBy := range map[string]ecs.Entity{"ray now": ecs.None, "ray rewound": player} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				room.Raycast(space.Point{X: 202, Y: 201}, space.Point{X: 1, Y: 0.1}, 30, space.Filter{SeenBy: seenBy})
			}
		})
	}
	history, tick := space.NewHistory(room.World(), room.Builtins(), space.XY, 30, 15), uint64(0)
	b.Run("record", func(b *testing.B) {
		for b.Loop() {
			tick++
			history.Record(tick)
		}
	})
	b.Run("record and index", func(b *testing.B) {
		for b.Loop() {
			tick++
			history.Record(tick)
			history.At(float64(tick)-1.5).Raycast(room.Index().Obstacles(), space.Point{}, space.Point{X: 1}, 30, space.Filter{SeenBy: player})
		}
	})
}
