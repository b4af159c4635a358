package client_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// These tests run real QUIC over a simulated network.

var badLine = transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

// In caravanGame, "step" counts the commands that came in order, and refuses every
// seventh. Nothing changes after "rest", so that replicas can be compared.
const caravanGame = `
World:Component("Steps", { ran = "int", disorder = "int", purse = { type = "int", send = "owner" }, secret = { type = "int", send = "never" } })
World:Component("Trail", { marks = "int[]", notes = { type = "string[]", send = "owner" } })
World:Component("Spark", { dies = "int" })
World:Component("Rock", { name = "string" })
World:Component("Resting")
Players:OnJoin(function(player)
  player:Add("Steps", {})
  for i = 1, 3 do World:Spawn({ NetComponent = {}, Owner = { player = player }, Position = {}, Velocity = { x = i }, Trail = {} }) end
  World:Spawn({ NetComponent = { to = "owner" }, Owner = { player = player }, Position = {} })
end)
World:System("sparks", { every = 5, run = function()
  if World:First("Resting") then return end
  World:Spawn({ NetComponent = {}, Position = {}, Velocity = { y = math.random() }, Spark = { dies = Time.Tick + math.random(600) } })
  for e, spark in World:Query("Spark") do if spark.dies < Time.Tick then e:Despawn() end end
end })
local function define(name, params, run) Commands:Define(name, { from = "player", params = params, run = run }) end
define("step", { n = "int" }, function(params, player)
  local steps = player.Steps
  if params.n ~= steps.ran + 1 then steps.disorder = steps.disorder + 1 end
  steps.ran, steps.purse, steps.secret = steps.ran + 1, math.random(1000), math.random(1000)
  if params.n % 7 == 0 then return false, "not " .. params.n end
  for _, trail, velocity in player:Owned("Trail", "Velocity") do
    velocity.y = math.random(-3, 3)
    table.insert(trail.marks, params.n)
    if #trail.marks > 8 then table.remove(trail.marks, 1) end
    trail.notes = { "step", tostring(params.n) }
  end
end)
define("rest", {}, function()
  World:Spawn({ Resting = {} })
  for _, velocity in World:Query("Velocity") do velocity.x, velocity.y = 0, 0 end
end)
define("quarry", { rocks = "int" }, function(params)
  for _ = 1, params.rocks do
    World:Spawn({ NetComponent = {}, Rock = { name = math.random() .. "/" .. math.random() }, Position = { x = math.random(1e6) } })
  end
end)
`

type Steps struct{ Ran, Disorder, Purse, Secret int32 }

// A farServer runs caravanGame at the other end of a simulated network.
type farServer struct {
	*testnet.Network
	t      *testing.T
	url    string
	visits chan func(*tickwire.Room)
}

func serveFar(t *testing.T, seed uint64) *farServer {
	s := &farServer{Network: testnet.New(seed), t: t, visits: make(chan func(*tickwire.Room))}
	listener, err := s.Listen()
	testkit.NoError(t, err)
	s.url = transport.URL{Host: listener.Addr().String(), Room: transport.DefaultRoom, Pin: listener.Pin()}.String()
	game := testgame.Lua(t, caravanGame)
	game.Setup(func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("visits", func(*systems.Tick) error {
			select {
			case visit := <-s.visits:
				visit(room)
			default:
			}
			return nil
		}))
	})
	serve(t, game, func(c *tickwire.ServerConfig) { c.Listener, c.Seed = listener, &seed })
	return s
}

// wantConverged brings the game to rest, and compares each replica with it inside a tick.
func (s *farServer) wantConverged(walkers ...*walker) {
	s.t.Helper()
	together(s.t, walkers, (*walker).finish)
	testkit.NoError(s.t, walkers[0].Send("rest", nil, nil))
	together(s.t, walkers, func(w *walker) error { return errors.Join(w.finish(), w.idle(10*time.Second)) })
	for i, w := range walkers {
		result := make(chan error)
		s.visits <- func(room *tickwire.Room) { result <- stepclient.Compare(room, w.Player(), w.Replica()) }
		if err := <-result; err != nil || w.Stats().Mismatches != 0 {
			s.t.Errorf("client %d: %v, %+v", i, err, w.Stats())
		}
	}
}

// A walker is a client that numbers its commands, and notes what it hears.
type walker struct {
	*client.Client
	line     *testnet.Line
	sent     int
	outcomes []string // in the order heard
	rejoins  int
	added    map[ecs.Entity]int
	removed  []ecs.Entity
}

func (s *farServer) join(quality transport.Link) *walker {
	s.t.Helper()
	w := &walker{line: s.NewLine(quality), added: map[ecs.Entity]int{}}
	var err error
	w.Client, err = client.Join(s.t.Context(), w.line.Dial, s.url, client.Config{
		Logger: slog.New(slog.DiscardHandler),
		OnStatus: func(status client.Status) {
			if status == client.Rejoined {
				w.rejoins++
			}
		},
	})
	testkit.NoError(s.t, err)
	s.t.Cleanup(w.Close)
	replica.OnAdded(w.Replica(), func(e ecs.Entity, _ *components.NetComponent) { w.added[e]++ })
	replica.OnRemoved(w.Replica(), func(e ecs.Entity, _ *components.NetComponent) { w.removed = append(w.removed, e) })
	return w
}

// together runs each walker on its own goroutine, and waits for all.
func together(t *testing.T, walkers []*walker, run func(*walker) error) {
	t.Helper()
	errs := make([]error, len(walkers))
	var running sync.WaitGroup
	for i, w := range walkers {
		running.Go(func() { errs[i] = run(w) })
	}
	running.Wait()
	testkit.NoError(t, errors.Join(errs...))
}

func (w *walker) idle(span time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), span)
	defer cancel()
	for {
		if err := w.Next(ctx); errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
			return w.Poll()
		} else if err != nil {
			return err
		}
	}
}

// walk sends ten commands a second, whatever the state of the connection.
func (w *walker) walk(span time.Duration) (err error) {
	for end := time.Now().Add(span); err == nil && time.Now().Before(end); {
		w.sent++
		n := w.sent
		err = errors.Join(
			w.Send("step", map[string]any{"n": n}, func(err error) { w.outcomes = append(w.outcomes, fmt.Sprint(n, " ", err)) }),
			w.idle(100*time.Millisecond))
	}
	return err
}

// finish waits for every outcome.
func (w *walker) finish() (err error) {
	for end := time.Now().Add(2 * time.Minute); err == nil && w.Pending() > 0; err = w.idle(time.Second) {
		if time.Now().After(end) {
			return fmt.Errorf("%d commands have no outcome; %+v", w.Pending(), w.Stats())
		}
	}
	return err
}

// belongings returns the player and its objects.
func (w *walker) belongings() []ecs.Entity {
	owned := []ecs.Entity{w.Player()}
	for e, owner := range ecs.NewQuery1[components.Owner](w.World()).All() {
		if owner.Player == w.Player() {
			owned = append(owned, e)
		}
	}
	slices.Sort(owned)
	return slices.Compact(owned)
}

func (w *walker) wantEveryStepOnce(t *testing.T) {
	t.Helper()
	if got := *ecs.NewMap[Steps](w.World()).Get(w.Player()); int(got.Ran) != w.sent || got.Disorder != 0 || len(w.outcomes) != w.sent {
		t.Fatalf("%d commands were sent; the server has %+v, and %d outcomes were heard", w.sent, got, len(w.outcomes))
	}
	for i, got := range w.outcomes {
		want := fmt.Sprint(i+1, " <nil>")
		if (i+1)%7 == 0 {
			want = fmt.Sprint(i+1, " not ", i+1)
		}
		if got != want {
			t.Fatalf("heard %q, want %q", got, want)
		}
	}
}

// wantNoFlicker relies on nothing in the game leaving a view and coming back.
func (w *walker) wantNoFlicker(t *testing.T) {
	t.Helper()
	for e, times := range w.added {
		if times != 1 {
			t.Fatalf("entity %d was added %d times", e, times)
		}
	}
	if len(w.removed) == 0 || len(w.added)-len(w.removed) != w.World().Len() || slices.ContainsFunc(w.removed, w.World().Alive) {
		t.Errorf("%d were added and %d removed, and the replica holds %d", len(w.added), len(w.removed), w.World().Len())
	}
}

func TestPlayersOutlastOutagesOnABadNetwork(t *testing.T) {
	const outage, recovery = 10 * time.Second, 15 * time.Second
	const both, up, down = transport.Both, transport.Up, transport.Down
	rounds := [][4]transport.Ways{{both, both, both, both}, {up, up, down, down}, {both, 0, 0, up}, {down, down, up, 0}, {0, both, both, 0}}
	for seed := range uint64(2) {
		synctest.Test(t, func(t *testing.T) {
			s := serveFar(t, seed)
			var walkers []*walker
			var before [][]ecs.Entity
			for i := range rounds[0] {
				walkers = append(walkers, s.join(badLine))
				before = append(before, walkers[i].belongings())
			}
			together(t, walkers, func(w *walker) error { return w.walk(3 * time.Second) })
			for round, cuts := range rounds {
				for i, ways := range cuts {
					walkers[i].line.Cut(ways, outage)
				}
				together(t, walkers, func(w *walker) error { return w.walk(outage + recovery) })
				for i, w := range walkers {
					if w.Pending() > 50 {
						t.Errorf("seed %d, round %d: client %d still waits for %d outcomes", seed, round, i, w.Pending())
					}
				}
			}
			s.wantConverged(walkers...)
			for i, w := range walkers {
				if now := w.belongings(); w.rejoins != 0 || len(now) != 5 || !slices.Equal(now, before[i]) {
					t.Errorf("seed %d: client %d had %v, and has %v after %d rejoins", seed, i, before[i], now, w.rejoins)
				}
				if n := w.Stats().Reconnects; n < 2 || n > 2*len(rounds) {
					t.Errorf("seed %d: client %d reconnected %d times", seed, i, n)
				}
				w.wantEveryStepOnce(t)
				w.wantNoFlicker(t)
			}
		})
	}
}

func TestOutageBeyondReconnectSecondsMakesANewPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveFar(t, 1)
		lost, stayer := s.join(badLine), s.join(badLine)
		walkers, old := []*walker{lost, stayer}, lost.belongings()
		lost.line.Cut(transport.Both, 45*time.Second)
		together(t, walkers, func(w *walker) error { return w.walk(20 * time.Second) })
		together(t, walkers, func(w *walker) error { return w.idle(40 * time.Second) })

		// Those sent before the silence was noticed may have arrived, for all that the client knows.
		last := slices.Index(lost.outcomes, fmt.Sprint(lost.sent, " ", client.ErrNotSent))
		if lost.rejoins != 1 || last != lost.sent-1 || lost.outcomes[0] != fmt.Sprint("1 ", client.ErrOutcomeUnknown) {
			t.Fatalf("%d rejoins; %d commands had the outcomes %q", lost.rejoins, lost.sent, lost.outcomes)
		}
		lost.sent, lost.outcomes = 0, nil
		together(t, walkers, func(w *walker) error { return w.walk(5 * time.Second) })
		s.wantConverged(walkers...)
		for _, w := range walkers {
			if slices.ContainsFunc(old, w.World().Alive) || len(w.belongings()) != 5 {
				t.Errorf("the old player had %v; player %d has %v", old, w.Player(), w.belongings())
			}
			w.wantEveryStepOnce(t)
			w.wantNoFlicker(t)
		}
	})
}

// The view is one frame, which takes longer to arrive than the client bears silence.
func TestASnapshotThatTakesLongerThanTheStuckLimitArrives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, slowLine := serveFar(t, 1), badLine
		slowLine.BytesPerSecond = 32_000
		builder := s.join(transport.Link{Lag: time.Millisecond})
		testkit.NoError(t, builder.Send("quarry", map[string]any{"rocks": 30_000}, nil))
		testkit.NoError(t, builder.finish())
		builder.Close()
		began := time.Now()
		if slow := s.join(slowLine); slow.World().Len() < 30_000 || slow.Stats().Reconnects != 0 || time.Since(began) < 30*time.Second {
			t.Errorf("%d entities after %v: %+v", slow.World().Len(), time.Since(began), slow.Stats())
		}
	})
}

func TestLargeViewCrossesASlowLineOnOneConnection(t *testing.T) {
	slowLine := badLine
	slowLine.BytesPerSecond = 32_000
	for name, joinsFirst := range map[string]bool{"as a keyframe": false, "as a batch": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := serveFar(t, 1)
				var slow *walker
				if joinsFirst {
					slow = s.join(slowLine)
				}
				builder := s.join(transport.Link{Lag: time.Millisecond})
				testkit.NoError(t, builder.Send("quarry", map[string]any{"rocks": 13_000}, nil))
				testkit.NoError(t, builder.finish())
				builder.Close()
				if !joinsFirst {
					slow = s.join(slowLine)
				}
				testkit.NoError(t, slow.walk(40*time.Second))
				s.wantConverged(slow)
				slow.wantEveryStepOnce(t)
				if stats := slow.Stats(); stats.Reconnects != 0 || stats.Bytes < 10*uint64(slowLine.BytesPerSecond) || stats.Bytes > 1_200_000 {
					t.Errorf("%+v", stats)
				}
			})
		})
	}
}
