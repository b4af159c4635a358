package client

import (
	"context"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

const tickLength = time.Second / 30

// A deed is what a player has done in one tick.
type deed struct {
	input components.AgentInput
	said  [4]float64
}

func (d *deed) say(n float64) { d.said[slices.Index(d.said[:], 0)] = n }

// A clockRig is a room whose pace a test sets, and a client that runs its clock. It compares what the client
// has predicted for each tick with what the room has done in that tick.
type clockRig struct {
	*Client
	t      *testing.T
	line   *transport.Line
	random *rand.Rand
	polls  bool // The client calls Poll 60 times a second, instead of Next.

	predicted     map[uint64]deed
	jumps         int
	taps, sent    int
	lastPredicted uint64

	mutex   sync.Mutex
	gap     time.Duration // between the room's ticks, or 0 for a pause
	done    map[uint64]deed
	said    []float64
	presses int
}

func withClock(t *testing.T, link transport.Link, test func(*clockRig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &clockRig{
			t: t, line: transport.NewLine(link), random: rand.New(rand.NewPCG(link.Seed, 1)),
			predicted: map[uint64]deed{}, done: map[uint64]deed{}, gap: tickLength,
		}
		var err error
		r.Client, err = Join(t.Context(), r.serve().DialOver(r.line), "tickwire://memory/main", Config{Logger: slog.New(slog.DiscardHandler)})
		testkit.NoError(t, err)
		defer r.Close()
		r.game.Timeline.Start(r.predict)
		r.askTiming()
		r.play(3 * time.Second)
		test(r)
	})
}

func (r *clockRig) serve() *transport.MemoryListener {
	room, listener := systems.NewRoom(systems.Config{Name: "main"}), transport.NewMemoryListener()
	replicator := netsync.New(room, netsync.Config{})
	var now deed
	type say struct{ N float64 }
	testkit.NoError(r.t, systems.Define(room, systems.Command{Name: "say", From: systems.FromPlayer}, func(p *say, _ ecs.Entity) error {
		now.say(p.N)
		r.said = append(r.said, p.N)
		return nil
	}))
	testkit.NoError(r.t, room.Start())
	var running sync.WaitGroup
	ctx, agent := r.t.Context(), ecs.None
	running.Go(func() {
		for gap := tickLength; wait.Sleep(ctx, max(gap, tickLength)); {
			r.mutex.Lock()
			if gap, now = r.gap, (deed{}); gap > 0 {
				testkit.NoError(r.t, room.Tick())
			}
			if agent == ecs.None && room.Seated() > 0 {
				agent = r.spawnAgent(room)
			}
			if gap > 0 && room.World().Alive(agent) { // The agent goes when the client closes.
				now.input = *room.Builtins().AgentInput.Get(agent)
				r.done[room.Now().Number], r.presses = now, r.presses+int(now.input.Pressed)
			}
			r.mutex.Unlock()
		}
		replicator.Close("the test is over")
	})
	running.Go(func() {
		for conn, err := listener.Accept(ctx); err == nil; conn, err = listener.Accept(ctx) {
			running.Go(func() {
				if request, err := netsync.ReadRequest(conn); err == nil {
					replicator.Lobby.Open(request).Serve(conn)
				}
			})
		}
	})
	r.t.Cleanup(running.Wait)
	return listener
}

func (r *clockRig) spawnAgent(room *systems.Room) ecs.Entity {
	var owner components.Owner
	for player := range ecs.NewQuery1[components.Player](room.World()).All() {
		owner.Player = player
	}
	agent, err := room.World().Spawn(nil, components.Agent{}, owner)
	testkit.NoError(r.t, err)
	return agent
}

func (r *clockRig) predict() {
	steps := r.game.Timeline.Unconfirmed()
	s := steps[len(steps)-1]
	d := deed{input: s.Input}
	for _, c := range s.Commands {
		d.say(c.Params["n"].(float64))
	}
	if s.Tick != r.lastPredicted+1 {
		r.jumps++
	}
	r.predicted[s.Tick], r.lastPredicted = d, s.Tick
}

func (r *clockRig) setGap(gap time.Duration) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.gap = gap
}

// idle runs the client for a time.
func (r *clockRig) idle(d time.Duration) {
	ctx, cancel := context.WithTimeout(r.t.Context(), d)
	defer cancel()
	for r.polls && wait.Sleep(ctx, time.Second/60) {
		testkit.NoError(r.t, r.Poll())
	}
	for ctx.Err() == nil {
		if err := r.Next(ctx); ctx.Err() == nil {
			testkit.NoError(r.t, err)
		}
	}
}

// play moves, taps and sends commands at random moments.
func (r *clockRig) play(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		r.idle(time.Duration(40+r.random.IntN(100)) * time.Millisecond)
		input := components.AgentInput{MoveX: 2*r.random.Float32() - 1, MoveY: 1, Buttons: 1}
		testkit.NoError(r.t, r.SetInput(input))
		input.Buttons = 0
		testkit.NoError(r.t, r.SetInput(input))
		r.taps++
		if r.Pending() < 3 {
			r.sent++
			testkit.NoError(r.t, r.Send("say", map[string]any{"n": r.sent}, nil))
		}
	}
}

// wantSteady plays on, and checks the share of wrongly predicted ticks and how far ahead the client runs.
func (r *clockRig) wantSteady(d time.Duration, wrongShare float64, lead uint64) {
	r.t.Helper()
	from, jumps := r.game.Timeline.Clock.Next(), r.jumps
	r.play(d)
	to, ahead := r.game.Timeline.Clock.Tick(), uint64(len(r.game.Timeline.Unconfirmed()))
	r.idle(2 * time.Second)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	wrong := 0
	for tick := from; tick <= to; tick++ {
		if r.predicted[tick] != r.done[tick] {
			wrong++
		}
	}
	r.t.Logf("%d of %d ticks wrong, %d ahead, %d jumps, round trip %v", wrong, to-from, ahead, r.jumps-jumps, r.RoundTrip())
	if to < from+20 || float64(wrong) > wrongShare*float64(to-from) || ahead > lead || wrongShare == 0 && r.jumps != jumps {
		r.t.Fail()
	}
	testkit.Equal(r.t, r.presses, r.taps)
	if len(r.said) != r.sent || !slices.IsSorted(r.said) {
		r.t.Errorf("of %d commands, these have run: %v", r.sent, r.said)
	}
}

var farLink = transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Seed: 1}

func TestInputIsNeverLateOnASteadyLine(t *testing.T) {
	for _, polls := range []bool{false, true} {
		for link, lead := range map[transport.Link]uint64{{}: 2, farLink: 7} {
			withClock(t, link, func(r *clockRig) {
				r.polls = polls
				r.wantSteady(30*time.Second, 0, lead)
				testkit.Equal(r.t, r.Stats().LateInputs, 0)
				if got := r.RoundTrip(); (got - link.Lag).Abs() > 35*time.Millisecond {
					r.t.Errorf("the round trip is %v", got)
				}
			})
		}
	}
}

func TestClockRecoversFromEveryBreak(t *testing.T) {
	pauseFor := func(d time.Duration) func(*clockRig) {
		return func(r *clockRig) {
			r.setGap(0)
			r.play(d)
			if ahead := len(r.game.Timeline.Unconfirmed()); ahead > 25 {
				r.t.Errorf("%d ticks are unconfirmed", ahead)
			}
			r.setGap(tickLength)
		}
	}
	for name, disturb := range map[string]func(*clockRig){
		"stall":      func(*clockRig) { time.Sleep(300 * time.Millisecond) },
		"hidden tab": func(*clockRig) { time.Sleep(10 * time.Second) },
		"reload":     pauseFor(250 * time.Millisecond),
		"pause":      pauseFor(2 * time.Second),
		"outage":     func(r *clockRig) { r.line.Cut(transport.Both, time.Second) },
		"reconnect":  func(r *clockRig) { r.idle(time.Second); r.writer.conn.Abort() },
		"longer way": func(r *clockRig) { r.line.Set(transport.Link{Lag: 250 * time.Millisecond}) },
		"slow room":  func(r *clockRig) { r.setGap(50 * time.Millisecond) },
		"room speeds up": func(r *clockRig) {
			r.setGap(60 * time.Millisecond)
			r.play(5 * time.Second)
			r.setGap(tickLength)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withClock(t, farLink, func(r *clockRig) {
				disturb(r)
				r.play(4 * time.Second)
				r.wantSteady(10*time.Second, 0, 10)
			})
		})
	}
}

func TestInputBelongsToTheVeryNextTick(t *testing.T) {
	withClock(t, farLink, func(r *clockRig) {
		r.idle(time.Second)
		next := r.game.Timeline.Clock.Tick() + 1
		for _, buttons := range []int32{1, 0, 1, 0} {
			testkit.NoError(r.t, r.SetInput(components.AgentInput{MoveX: 3, MoveY: 4, Buttons: buttons}))
		}
		r.idle(tickLength * 21 / 20)
		testkit.Equal(r.t, r.predicted[next].input, components.AgentInput{MoveX: 0.6, MoveY: 0.8, Pressed: 1})
		r.idle(time.Second)
		testkit.Equal(r.t, [2]int32{r.predicted[next+1].input.Pressed, r.predicted[next+2].input.Pressed}, [2]int32{1, 0})
		testkit.Contains(r.t, r.SetInput(components.AgentInput{Yaw: float32(math.NaN())}).Error(), "must be finite")
	})
}

func TestLossMakesLittleInputLate(t *testing.T) {
	link := farLink
	link.Loss = 0.05
	for link.Seed = range uint64(3) {
		withClock(t, link, func(r *clockRig) { r.wantSteady(2*time.Minute, 0.01, 12) })
	}
}
