package client_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// soon is long enough for one predicted tick, and far less than a round trip.
const soon = 50 * time.Millisecond

// roam gives random input, with a shot, a flag or a flare now and then.
func (s *shooter) roam(random *rand.Rand, span time.Duration) {
	for end := time.Now().Add(span); time.Now().Before(end); s.r.play(time.Duration(random.IntN(200)) * time.Millisecond) {
		switch random.IntN(4) {
		case 0:
			s.tap()
		case 1:
			s.plant()
		case 2:
			if s.flares-s.litOnServer() < 30 { // At most 32 presses of a button wait for their ticks.
				s.light()
			}
			fallthrough
		default:
			s.set(components.AgentInput{MoveX: random.Float32()*2 - 0.8, MoveY: random.Float32()*2 - 1, Buttons: int32(random.IntN(5) / 4)})
		}
	}
}

// litOnServer returns how many flares the server has lit for the player.
func (s *shooter) litOnServer() (lit int) {
	s.r.visit(func() {
		for _, e := range s.r.room.AppendOwned(nil, s.Player()) {
			flares, _ := number(s.r.room.World(), e, "Gun", "flares")
			lit += flares
		}
	})
	return lit
}

func TestThePlayerMovesAndFiresAtOnce(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.set(components.AgentInput{MoveX: -1, Pressed: 1})
		r.play(soon)
		body, rocket := s.body(), s.shown[thing{"Rocket", 1}]
		if confirmed := ecs.NewMap[components.Position](s.World()).Get(body.Server); body.Now.X >= body.Before.X || confirmed.X != 0 {
			t.Errorf("the body is predicted as %+v, and confirmed at %v", body, confirmed)
		}
		if rocket.ID == ecs.None || rocket.Server != ecs.None || s.heard[thing{"bang", 1}] != 1 {
			t.Errorf("the rocket is %+v, and the player has heard %v", rocket, s.heard)
		}
		r.play(300 * time.Millisecond)
		if now := s.shown[thing{"Rocket", 1}]; now.ID != rocket.ID || !s.World().Alive(now.Server) {
			t.Errorf("the rocket %+v has become %+v", rocket, now)
		}
	})
}

func TestASteadyLineHasNoCorrections(t *testing.T) {
	for _, link := range []transport.Link{steadyLine, {}} {
		withRange(t, func(t *testing.T, r *shootingRange) {
			other := r.join(link, client.Config{})
			s := r.join(link, client.Config{})
			other.set(components.AgentInput{MoveY: -1})
			s.roam(rand.New(rand.NewPCG(1, 1)), 20*time.Second)
			r.settle()
			shots := s.onServer(s.body().Server, "Gun", "shots")
			s.wantOnce("bang", "Rocket", shots)
			s.wantOnce("planted", "Flag", s.flags)
			if stats := s.Stats(); stats.Corrections != 0 || len(s.moved) != 0 || stats.PredictedTicks < 600 || shots < 30 {
				t.Errorf("%+v after %d shots; %d objects were moved\n%s", stats, shots, len(s.moved), r.log.String())
			}
			for it, ids := range s.ids {
				for id := range ids {
					if link.Lag > 0 && id.Generation() < ecs.LocalGeneration {
						t.Errorf("%v was not predicted", it)
					}
				}
			}
			for serial := 1; serial <= shots; serial++ {
				if bang, boom := (thing{"bang", serial}), (thing{"boom", serial}); other.heard[bang] != 1 || other.heard[boom] != s.heard[boom] {
					t.Errorf("shot %d: the other player heard %d bangs and %d booms, and the shooter %d booms",
						serial, other.heard[bang], other.heard[boom], s.heard[boom])
				}
			}
		})
	}
}

func TestLossCausesFewCorrections(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(badLine, client.Config{})
		s.roam(rand.New(rand.NewPCG(2, 1)), time.Minute)
		r.settle()
		s.wantOnce("planted", "Flag", s.flags)
		if stats := s.Stats(); stats.Corrections*100 >= stats.PredictedTicks {
			t.Errorf("%+v", stats)
		}
	})
}

func TestALateShotIsNotDoubled(t *testing.T) {
	for i := range 6 {
		ways, delay := []transport.Ways{transport.Up, transport.Both}[i%2], []time.Duration{100, 300, 1500}[i/2]*time.Millisecond
		withRange(t, func(t *testing.T, r *shootingRange) {
			s := r.join(steadyLine, client.Config{})
			t.Log("cut", ways, "for", delay)
			s.line.Cut(ways, delay)
			s.tap()
			s.plant()
			r.settle()
			s.wantOnce("bang", "Rocket", 1)
			s.wantOnce("planted", "Flag", 1)
			if s.Stats().LateInputs == 0 || s.heard[thing{"boom", 1}] == 0 {
				t.Errorf("after %v: %+v; heard %v", delay, s.Stats(), s.heard)
			}
		})
	}
}

func TestTheServersSpawnMayArriveFirst(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.tap()
		s.plant()
		time.Sleep(350 * time.Millisecond)
		r.play(soon)
		if rocket := s.shown[thing{"Rocket", 1}]; rocket.ID == ecs.None || rocket.ID != rocket.Server {
			t.Errorf("the rocket is %+v", rocket)
		}
		r.settle()
		s.wantOnce("bang", "Rocket", 1)
		s.wantOnce("planted", "Flag", 1)
	})
}

func TestAShotThatDiesBeforeItIsConfirmedStaysDead(t *testing.T) {
	for _, walk := range []time.Duration{1500 * time.Millisecond, 3 * time.Second} { // The second shot dies in its first tick.
		withRange(t, func(t *testing.T, r *shootingRange) {
			s := r.join(steadyLine, client.Config{})
			s.set(components.AgentInput{MoveX: 1})
			r.play(walk)
			s.tap()
			for frame := 0; frame < 9 && s.heard[thing{"boom", 1}] == 0; frame++ {
				r.play(time.Millisecond)
			}
			testkit.Equal(t, s.heard[thing{"boom", 1}], 1)
			for range 60 {
				if r.play(time.Millisecond); len(s.shown) > 0 {
					t.Fatalf("the rocket is back: %v", s.shown)
				}
			}
			testkit.DeepEqual(t, s.heard, map[thing]int{{"bang", 1}: 1, {"boom", 1}: 1})
			testkit.Equal(t, s.Stats().Corrections, 0)
		})
	}
}

func TestARefusedShotGoesAwayAndTheNextIsItsOwn(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.send("jam", nil)
		s.tap()
		r.play(soon)
		testkit.Equal(t, len(s.shown), 1)
		r.play(300 * time.Millisecond)
		testkit.Equal(t, len(s.shown), 0)
		r.play(400 * time.Millisecond)
		s.tap()
		r.settle()
		if first := (thing{"Rocket", 1}); len(s.ids[first]) != 2 || s.heard[thing{"bang", 1}] != 2 || s.Stats().Corrections != 1 {
			t.Errorf("shown as %v, heard %v, %+v", s.ids[first], s.heard, s.Stats())
		}
	})
}

func TestARollbackDoesNotMoveAnUnconfirmedShot(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		other := r.join(steadyLine, client.Config{})
		s := r.join(transport.Link{Lag: 400 * time.Millisecond}, client.Config{})
		other.set(components.AgentInput{MoveY: -1}) // Every batch now causes a replay.
		s.set(components.AgentInput{MoveX: -1, MoveY: 0.3, Pressed: 1})
		r.play(soon)
		first, firstTick := s.shown[thing{"Rocket", 1}], s.Predictor().Tick()
		for x, tick := first.Now.X, firstTick; tick < firstTick+8; r.play(time.Millisecond) {
			for ; tick < s.Predictor().Tick(); tick++ {
				x += float32(float32(21.3) * (float32(1) / 30))
			}
			if now := s.shown[thing{"Rocket", 1}]; now.ID != first.ID || now.Server != ecs.None || now.Now.X != x || now.Now.Y != first.Now.Y {
				t.Fatalf("the rocket %+v is now %+v, and should be at x = %v", first, now, x)
			}
		}
	})
}

func TestTheSmallestDriftIsCorrectedAndNamed(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		for range 3 {
			s.send("shove", map[string]any{"by": 0.0001})
			r.play(time.Second)
		}
		r.settle()
		if s.Stats().Corrections != 3 || r.stats.Corrections.Load() != 3 || !s.moved[s.body().ID] {
			t.Errorf("%+v; the server counts %d", s.Stats(), r.stats.Corrections.Load())
		}
		testkit.Equal(t, r.log.Count("Position.y of entity"), 1)
	})
}

func TestAClientsReportStaysTextAndCannotFloodTheLog(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		conn := testkit.Must(r.listener.Dial(t.Context(), transport.URL{}))
		defer conn.Abort()
		testkit.NoError(t, conn.WriteFrame(wire.Hello{Features: wire.FeatureClock | wire.FeaturePrediction, Room: "main"}.Append(nil)))
		for range 30 {
			testkit.NoError(t, conn.WriteFrame(wire.Corrections{Count: 1 << 63, Mistake: "x\nlevel=forged"}.Append(nil)))
			r.play(100 * time.Millisecond)
		}
		if r.log.Count(`"x\nlevel=forged"`) != 1 || r.log.Has("\nlevel=forged") || r.stats.Corrections.Load() != 30_000 {
			t.Errorf("%d corrections are counted, and the log has:\n%s", r.stats.Corrections.Load(), r.log.String())
		}
		testkit.NoError(t, conn.WriteFrame(wire.Corrections{Count: 1, Mistake: strings.Repeat("x", 201)}.Append(nil)))
		r.play(100 * time.Millisecond)
		testkit.Equal(t, r.stats.DroppedClients.Load(), 1)
	})
}

func TestAPredictedShotIsOneObjectInWhatIsShown(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		world := s.Shown().World()
		rockets := world.Query(ecs.Filter{With: []*ecs.Component{testkit.Must(world.Component("Rocket"))}})
		s.tap()
		var frames []ecs.Entity
		for range 90 {
			r.play(time.Millisecond)
			s.Shown()
			if frames = append(frames, rockets.First()); rockets.Count() > 1 {
				t.Fatalf("%d rockets are shown", rockets.Count())
			}
		}
		if rocket := frames[3]; rocket == ecs.None || !slices.Equal(slices.Compact(frames[3:]), []ecs.Entity{rocket, ecs.None}) {
			t.Errorf("the frames have shown %v", frames)
		}
	})
}

func TestWritesToOtherObjectsAreDropped(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.set(components.AgentInput{MoveX: 1})
		r.play(3 * time.Second)
		s.send("jam", nil)
		s.tap()
		r.settle()
		world := s.Predictor().World()
		wall := world.Query(ecs.Filter{With: []*ecs.Component{testkit.Must(world.Component("Wall"))}}).First()
		if dents, has := number(world, wall, "Wall", "dents"); dents != 0 || !has || s.heard[thing{"boom", 1}] != 1 {
			t.Errorf("the wall has %d dents; heard %v", dents, s.heard)
		}
	})
}

func TestOtherMoversDoNotBlock(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		other := r.join(steadyLine, client.Config{})
		s := r.join(steadyLine, client.Config{})
		s.set(components.AgentInput{MoveY: -1})
		for s.Stats().Corrections == 0 && s.body().Now.Y > 0 {
			r.play(time.Millisecond)
		}
		if y := other.body().Now.Y; s.Stats().Corrections == 0 || y > 50 {
			t.Errorf("the other player is at %v; %+v", y, s.Stats())
		}
		r.settle()
	})
}

func TestALiftCarriesThePlayerWithoutCorrections(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.send("lift", nil)
		r.play(6 * time.Second)
		if y := s.body().Now.Y; y < 54 || s.Stats().Corrections != 0 || len(s.moved) != 0 {
			t.Errorf("the player is at %v; %+v\n%s", y, s.Stats(), r.log.String())
		}
	})
}

// Each of these breaks the even flow of ticks.
var upsets = map[string]func(r *shootingRange, s *shooter, span time.Duration){
	"an outage":      func(_ *shootingRange, s *shooter, span time.Duration) { s.line.Cut(transport.Both, span) },
	"a stalled link": func(_ *shootingRange, s *shooter, span time.Duration) { s.line.Cut(transport.Down, span) },
	"a lost uplink":  func(_ *shootingRange, s *shooter, span time.Duration) { s.line.Cut(transport.Up, span) },
	"a reload":       func(r *shootingRange, _ *shooter, span time.Duration) { r.reload(5 + span.Seconds()/10) },
	"a hidden tab": func(r *shootingRange, s *shooter, span time.Duration) {
		s.hidden = true
		r.play(span)
		s.hidden = false
	},
	"a pause": func(r *shootingRange, _ *shooter, span time.Duration) {
		r.visit(func() { r.paused = true })
		time.AfterFunc(span, func() { r.visit(func() { r.paused = false }) })
	},
}

func TestPredictionRecoversFromEachUpset(t *testing.T) {
	for name, upset := range upsets {
		for _, span := range []time.Duration{time.Second, 12 * time.Second} { // The longer outages end in a reconnect.
			t.Run(name+" of "+span.String(), func(t *testing.T) {
				withRange(t, func(t *testing.T, r *shootingRange) {
					s, random := r.join(steadyLine, client.Config{}), rand.New(rand.NewPCG(3, 1))
					s.roam(random, time.Second)
					upset(r, s, span)
					s.roam(random, span+10*time.Second)
					before := s.Stats()
					s.roam(random, 3*time.Second)
					if now := s.Stats(); now.Corrections != before.Corrections || now.PredictedTicks-before.PredictedTicks < 85 {
						t.Errorf("from %+v to %+v", before, now)
					}
					r.settle()
					s.wantAllOnce()
				})
			})
		}
	}
}

// Before a reconnect the client predicts further ahead than after it, so it has shown more than its replays reach.
func TestPressesThatPileUpUntilAReconnectAreShownOnce(t *testing.T) {
	for _, ways := range []transport.Ways{transport.Both, transport.Down, transport.Up} {
		t.Run(fmt.Sprint("cut ", ways), func(t *testing.T) {
			withRange(t, func(t *testing.T, r *shootingRange) {
				s := r.join(steadyLine, client.Config{})
				s.line.Cut(ways, 12*time.Second)
				for i := range 28 {
					if i == 12 {
						r.play(6 * time.Second)
					}
					s.light()
					r.play(time.Second / 30)
				}
				r.play(20 * time.Second)
				r.settle()
				s.wantOnce("lit", "Flare", s.flares)
			})
		})
	}
}

// wantAllOnce checks the flags, which commands make, and the flares, which input makes.
// It allows for the notifications that the server drops while a client is away.
func (s *shooter) wantAllOnce() {
	t := s.r.t
	t.Helper()
	testkit.Equal(t, s.onServer(s.Player(), "Flags", "planted"), s.flags)
	testkit.Equal(t, s.onServer(s.Player(), "Flags", "disorder"), 0)
	testkit.Equal(t, s.litOnServer(), s.flares)
	var missed uint64
	check := func(notification, spawn string, count int) {
		for serial := 1; serial <= count+1; serial++ {
			heard, ids, want := s.heard[thing{notification, serial}], len(s.ids[thing{spawn, serial}]), min(count+1-serial, 1)
			if heard > want || ids != want {
				t.Errorf("%s %d of %d was heard %d times, and shown under %d ids; %+v", spawn, serial, count, heard, ids, s.Stats())
			}
			missed += uint64(max(want-heard, 0))
		}
	}
	check("planted", "Flag", s.flags)
	check("lit", "Flare", s.flares)
	if missed > s.Stats().DroppedNotifications {
		t.Errorf("%d flags and flares were not heard; %+v", missed, s.Stats())
	}
}

func TestPredictionConvergesWhateverHappens(t *testing.T) {
	names := slices.Sorted(maps.Keys(upsets))
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 12, 28, 34} { // The last three have presses amid a reconnect.
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			withRange(t, func(t *testing.T, r *shootingRange) {
				random := rand.New(rand.NewPCG(seed, 4))
				upTo := func(limit time.Duration) time.Duration { return time.Duration(random.Int64N(int64(limit))) }
				for i := range uint64(2) {
					r.join(transport.Link{
						Lag: upTo(300 * time.Millisecond), Jitter: upTo(80 * time.Millisecond), Loss: random.Float64() / 10, Seed: 2*seed + i,
					}, client.Config{})
				}
				for range 10 {
					s := r.shooters[random.IntN(2)]
					s.roam(random, upTo(2*time.Second))
					upsets[names[random.IntN(len(names))]](r, s, upTo(200*time.Millisecond<<random.IntN(7)))
					s.roam(random, upTo(time.Second))
				}
				r.play(30 * time.Second)
				r.settle()
				for _, s := range r.shooters {
					s.wantAllOnce()
				}
			})
		})
	}
}

// A Go game counts the ticks that its predicted rules run.
func goGame(ticks *int) func(*systems.Simulation) error {
	return func(sim *systems.Simulation) error {
		ecs.NewMap[Flag](sim.World())
		walkers := ecs.NewQuery1[components.AgentInput](sim.World())
		return sim.AddSystem(systems.Func("walk", func(*systems.Tick) error {
			*ticks++
			for e, input := range systems.Predicted(sim, walkers.All()) {
				sim.Builtins().Velocity.Get(e).X = input.MoveX * 3.1
				if input.Pressed != 0 {
					_, err := sim.World().Spawn(nil, components.NetComponent{}, *sim.Builtins().Owner.Get(e), Flag{1})
					return errors.Join(err, sim.NotifyAbout(e, "planted", 1))
				}
			}
			return nil
		}))
	}
}

type Flag struct{ Serial int32 }

func withGoGame(t *testing.T, link transport.Link, test func(t *testing.T, r *shootingRange, s *shooter, ticks *int)) {
	game := testgame.Lua(t, `Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Agent = {}, Position = {}, Velocity = {} })
end)`)
	game.SetupPredicted(goGame(new(int)))
	withGame(t, game, func(t *testing.T, r *shootingRange) {
		var ticks int
		test(t, r, r.join(link, client.Config{Predicted: goGame(&ticks)}), &ticks)
	})
}

func TestAGoGamePredicts(t *testing.T) {
	withGoGame(t, steadyLine, func(t *testing.T, r *shootingRange, s *shooter, _ *int) {
		s.set(components.AgentInput{MoveX: 1, Pressed: 1})
		if r.play(soon); s.body().Now.X <= 0 || len(s.shown) != 1 {
			t.Errorf("the body is %+v, and %v is shown", s.body(), s.shown)
		}
		r.settle()
		s.wantOnce("planted", "Flag", 1)
		testkit.Equal(t, s.Stats().Corrections, 0)
	})
}

func TestAReplayThatWouldChangeNothingIsSkipped(t *testing.T) {
	withGoGame(t, steadyLine, func(t *testing.T, r *shootingRange, s *shooter, ticks *int) {
		s.set(components.AgentInput{MoveX: 1})
		ran, predicted := *ticks, s.Stats().PredictedTicks
		r.play(3 * time.Second)
		testkit.Equal(t, *ticks-ran, s.Stats().PredictedTicks-predicted)
	})
}

func TestAReplayIsBounded(t *testing.T) {
	withGoGame(t, transport.Link{Lag: 100 * time.Millisecond}, func(t *testing.T, r *shootingRange, s *shooter, ticks *int) {
		s.line.Set(transport.Link{Lag: 2500 * time.Millisecond})
		longest := 0
		for frame := range 1200 {
			if frame%100 == 0 {
				time.Sleep(time.Second) // Thirty batches arrive at once.
			}
			s.set(components.AgentInput{MoveX: float32(frame%7) / 7})
			before := *ticks
			r.play(time.Millisecond)
			longest = max(longest, *ticks-before)
		}
		testkit.Equal(t, longest, predict.MaxTicks)
	})
}
