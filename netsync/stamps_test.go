package netsync_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// sendStamped delivers a frame that is stamped for some ticks after the last one.
func (g *game) sendStamped(p *stepclient.Peer, ahead int, frame interface{ Append([]byte) []byte }) {
	g.T.Helper()
	testkit.NoError(g.T, p.Link.Deliver(frame.Append(wire.Stamp{Tick: g.Now().Number + uint64(ahead)}.Append(nil))))
}

func saying(n int) wire.Command {
	return wire.Command{Sequence: uint64(n), Name: "say", Params: map[string]any{"n": float64(n)}}
}

func TestCommandsWaitForTheirTickInOrderAndAtMostASecond(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	g.Step(5)
	g.sendStamped(p, -2, saying(1))
	g.sendStamped(p, 3, saying(2))
	g.sendStamped(p, 1, saying(3))
	g.sendStamped(p, math.MaxInt64, saying(4))
	for _, want := range []struct{ ticks, ran int }{{1, 1}, {1, 1}, {1, 3}, {27, 3}, {1, 4}} {
		g.Step(want.ticks)
		testkit.Equal(t, [2]int{len(g.said), int(p.Answered)}, [2]int{want.ran, want.ran})
	}
	testkit.DeepEqual(t, g.said, []int32{1, 2, 3, 4})
	testkit.Equal(t, [2]uint64{g.stats.Inputs.Load(), g.stats.LateInputs.Load()}, [2]uint64{4, 1})
}

func TestHeldCommandsRunOnceWhenTheConnectionEnds(t *testing.T) {
	for name, end := range map[string]func(*game, *stepclient.Peer){
		"goodbye": func(g *game, p *stepclient.Peer) { _ = p.Link.Deliver([]byte{byte(wire.TypeGoodbye)}) },
		"lost":    func(_ *game, p *stepclient.Peer) { p.Link.Drop() },
		"replaced": func(g *game, p *stepclient.Peer) {
			again := g.resume(p)
			testkit.Equal(g.T, again.Welcome.Received, 0)
			g.say(again, 1, 1, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := plainGame(t)
			p := g.join()
			g.sendStamped(p, 20, saying(1))
			g.Step(1)
			end(g, p)
			g.Step(30)
			testkit.DeepEqual(t, g.said, []int32{1})
		})
	}
}

func TestASaveKnowsNothingOfHeldCommands(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	before := g.Replicator.AppendState(nil)
	g.sendStamped(p, 20, saying(1))
	g.Step(1)
	testkit.DeepEqual(t, g.Replicator.AppendState(nil), before)
}

func TestStampsGainNoCommandsAndLittleIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := plainGame(t)
		p := g.join()
		for n := 1; n <= 3000; n++ {
			g.sendStamped(p, 30, saying(n))
		}
		g.Step(1)
		testkit.Equal(t, p.Answered, 3000-2048)
		g.Step(29)
		testkit.Equal(t, p.Answered, 3000)
		if limits := p.Welcome.Limits; len(g.said) > limits.CommandBurst+limits.CommandsPerSecond {
			t.Errorf("%d commands have run", len(g.said))
		}
	})
}

func TestLateTapsGetATickEachAndAxesHold(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	agent, err := g.world.Spawn(nil, components.Agent{}, owner{Player: p.Player()})
	testkit.NoError(t, err)
	g.Step(5)
	for i, buttons := range []int32{1, 0, 1} {
		g.sendStamped(p, i-3, wire.Input{Sequence: uint64(i + 1), AgentInput: components.AgentInput{MoveX: 50, Buttons: buttons}})
	}
	for _, pressed := range []int32{1, 1, 0, 0} {
		g.Step(1)
		testkit.Equal(t, *g.Builtins().AgentInput.Get(agent), components.AgentInput{MoveX: 1, Buttons: 1, Pressed: pressed})
	}
}

func TestBadInputAndBadStampsEndTheConnection(t *testing.T) {
	for cause, frame := range map[string][]byte{
		"must be finite":    wire.Input{Sequence: 1, AgentInput: components.AgentInput{MoveY: float32(math.Inf(1))}}.Append(nil),
		"cannot be stamped": wire.Stamp{}.Append(wire.Stamp{}.Append(nil)),
	} {
		g := plainGame(t)
		p := g.join()
		testkit.Contains(t, p.Link.Deliver(frame).Error(), cause)
		g.Step(1)
		g.closed(p, wire.CloseMalformed, cause)
	}
}

func TestOnlyAWaitThatACommandHasServedLetsItRewindFurther(t *testing.T) {
	for name, c := range map[string]struct {
		before, ahead, after int // the stamps of a lone stamp, the command and another lone stamp, or 0 for none
		wantAge              float32
	}{
		"no wait":             {0, 1, 0, 8.5},
		"a wait":              {0, 4, 0, 11.5},
		"an early stamp next": {0, 1, 30, 8.5},
		"an earlier wait":     {20, 1, 0, 8.5},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := declareGame(t, systems.Config{MaxRewindSeconds: 1}, netsync.Config{})
			runner := g.Spawn(position{}, components.Velocity{X: 30}, components.Collider{Width: 2, Height: 2})
			type look struct{}
			var age float32 // The runner moves by 1 in each tick.
			testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "look", From: systems.FromPlayer}, func(_ *look, player ecs.Entity) error {
				then, _ := g.Raycast(space.Point{X: -10}, space.Point{X: 1}, 1000, space.Filter{SeenBy: player})
				now, _ := g.Raycast(space.Point{X: -10}, space.Point{X: 1}, 1000, space.Filter{})
				testkit.Equal(t, then.Entity, runner)
				age = float32(now.Distance-then.Distance) + 1
				return nil
			}))
			testkit.NoError(t, g.Start())
			p := g.join()
			g.Stall(p) // No time passes in this test, so the round trip is 0.
			g.Step(40)
			send := func(ahead int, frame []byte) {
				if ahead > 0 {
					testkit.NoError(t, p.Link.Deliver(append(wire.Stamp{Tick: g.Now().Number + uint64(ahead), Drawn: 1}.Append(nil), frame...)))
				}
			}
			send(c.before, nil)
			g.Step(c.before)
			send(c.ahead, wire.Command{Sequence: 1, Name: "look"}.Append(nil))
			send(c.after, nil)
			g.Step(c.ahead)
			if age < c.wantAge-0.1 || age > c.wantAge+0.1 {
				t.Errorf("%s: the command saw %v ticks back, want %v", name, age, c.wantAge)
			}
		})
	}
}

func TestPingComesFromAcknowledgementsAndIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, systems.Config{}, netsync.Config{})
		p := g.join()
		g.Stall(p)
		for _, delay := range []time.Duration{80 * time.Millisecond, time.Minute} {
			for range 9 {
				g.Step(1)
				time.Sleep(delay)
				testkit.NoError(t, p.Link.Deliver(wire.Ack{Tick: g.Now().Number}.Append(nil)))
			}
			testkit.Equal(t, g.Ping(p.Player()), min(delay, 3*time.Second))
		}
	})
}
