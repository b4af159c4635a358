package netsync_test

import (
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

func refused(p *stepclient.Peer) (sequences []uint64) {
	for _, refusal := range p.Refusals {
		sequences = append(sequences, refusal.Sequence)
	}
	return sequences
}

func TestCommandsRunAndAreAnsweredInOrder(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{Limits: wire.Limits{CommandBytes: 5000}})
	p := g.join()
	g.say(p, 1, 1, "")
	g.say(p, 2, -1, strings.Repeat("€", 1000))
	g.say(p, 3, 3, strings.Repeat("x", 5000))
	g.say(p, 4, 4, "")
	g.Step(1)
	testkit.DeepEqual(t, []any{g.said, p.Answered, refused(p)}, []any{[]int32{1, 4}, uint64(4), []uint64{2, 3}})
	if reason := p.Refusals[0].Reason; !utf8.ValidString(reason) || len(reason) > 1024 || !strings.HasPrefix(reason, "negative") {
		t.Errorf("the reason was not cut cleanly: %q", reason)
	}
	testkit.DeepEqual(t, strings.HasSuffix(p.Refusals[1].Reason, "the limit is 5000"), true)
}

func TestTheRateOfCommandsIsLimited(t *testing.T) {
	for reason, config := range map[string]netsync.Config{
		"too many commands": {Limits: wire.Limits{CommandsPerSecond: 3, CommandBurst: 3}},
		"too many bytes":    {Limits: wire.Limits{CommandBytes: 200, CommandBytesPerSecond: 200}},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, systems.Config{}, config)
			p, text := g.join(), strings.Repeat("x", 100)
			for n := range uint64(5) {
				g.say(p, n+1, 1, text)
			}
			g.Step(30)
			g.say(p, 6, 2, text)
			g.Step(1)
			testkit.DeepEqual(t, []any{g.said, refused(p)}, []any{[]int32{1, 1, 1, 2}, []uint64{4, 5}})
			testkit.DeepEqual(t, strings.HasPrefix(p.Refusals[0].Reason, reason), true)
		})
	}
}

func TestAnyLimitsFitAWelcome(t *testing.T) {
	limits := newGame(t, systems.Config{}, netsync.Config{Limits: wire.Limits{CommandsPerSecond: math.MaxInt, CommandBurst: -1}}).join().Welcome.Limits
	testkit.DeepEqual(t, []int{limits.CommandsPerSecond, limits.CommandBurst}, []int{wire.MaxSetting, 240})
}

func TestClientsLearnTheCommandsAndCannotDriveOthersObjects(t *testing.T) {
	g := plainGame(t)
	p, other := g.join(), g.join()
	type move struct {
		Unit ecs.Entity `check:"owned"`
	}
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "1 unit/move", From: systems.FromPlayer}, func(*move, ecs.Entity) error { return nil }))
	for name, from := range map[string]systems.Sender{"wave": systems.FromPlayer, "cheat": systems.FromServer} {
		testkit.NoError(t, g.AddCommand(systems.Command{Name: name, From: from, Run: func(ecs.Record, ecs.Entity) error { return nil }}))
	}
	for _, player := range []ecs.Entity{p.Player(), other.Player()} {
		_, err := p.Send("1 unit/move", map[string]any{"unit": g.Spawn(net{}, owner{Player: player})})
		testkit.NoError(t, err)
	}
	_, err := p.Send("wave", nil)
	testkit.NoError(t, err)
	g.Views().Update()
	g.Step(1)
	testkit.DeepEqual(t, []any{refused(p), len(p.Commands()), p.Commands()[0].Params[0].Owned}, []any{[]uint64{2}, 3, true})
}

func TestACommandRunsExactlyOnceOverAResume(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	g.say(p, 1, -1, "")
	g.Step(1)
	g.Stall(p) // the outcomes of the next two are lost with the connection
	g.say(p, 2, 2, "")
	g.say(p, 3, -3, "")
	p.Link.Drop()
	g.Step(3)
	testkit.NoError(t, g.NotifyAll("missed", nil))
	g.Step(1)

	again := g.resume(p)
	testkit.DeepEqual(t, []any{again.Player(), again.Welcome.Resumed, again.Welcome.Received}, []any{p.Player(), true, uint64(3)})
	for sequence, n := range []float64{2, -3, 4} {
		g.say(again, uint64(sequence+2), n, "")
	}
	g.Step(1)
	testkit.DeepEqual(t, []any{g.said, refused(again), again.Answered, again.Dropped}, []any{[]int32{2, 4}, []uint64{3}, uint64(4), uint64(1)})
}

func TestASecondConnectionReplacesTheFirst(t *testing.T) {
	g := plainGame(t)
	first := g.Connect(netsync.Request{Identity: "one"})
	g.Step(1)
	second := g.resume(first)
	g.closed(first, wire.CloseReplaced, "connected again")
	third := g.Connect(netsync.Request{Identity: "one"})
	g.Step(1)
	g.closed(second, wire.CloseReplaced, "somewhere else")
	testkit.DeepEqual(t, []any{third.Player(), third.Welcome.Resumed}, []any{first.Player(), false})
	if stale := g.resume(first); stale.Welcome.Resumed || stale.Player() == first.Player() {
		t.Error("the token of a replaced session still works")
	}
}

func TestAGoodbyeRunsAndAnswersTheLastCommands(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	g.say(p, 1, 1, "")
	testkit.NoError(t, p.Link.Deliver([]byte{byte(wire.TypeGoodbye)}))
	g.Step(2)
	g.closed(p, wire.CloseLeft, "left")
	testkit.DeepEqual(t, []int{len(g.said), int(p.Answered), g.Seated()}, []int{1, 1, 0})
}

func TestClientsAreToldWhyTheyAreOut(t *testing.T) {
	g := newGame(t, systems.Config{MaxPlayers: 2}, netsync.Config{})
	kicked, stays := g.join(), g.join()
	g.closed(g.join(), wire.CloseFull, "full")
	testkit.NoError(t, g.Kick(kicked.Player(), "cheating"))
	g.Step(1)
	g.closed(kicked, wire.CloseLeft, "cheating")
	g.Replicator.Close("game over")
	g.closed(g.join(), wire.CloseShutdown, "game over")
	g.closed(stays, wire.CloseShutdown, "game over")
	testkit.DeepEqual(t, g.stats.Clients.Load(), 0)
}

func TestAMalformedFrameClosesOnlyItsOwnLink(t *testing.T) {
	g := plainGame(t)
	bystander := g.join()
	for reason, frame := range map[string][]byte{
		"type 0":            {},
		"type 18":           {byte(wire.TypeBatch), 0},
		"cut short":         {byte(wire.TypeCommand), 1, 0xff, 0xff, 0xff, 0xff, 0x0f},
		"left over":         {byte(wire.TypeAck), 1, 1},
		"follows command 0": wire.Command{Sequence: 1 << 32, Name: "say"}.Append(nil),
	} {
		p := g.join()
		_ = p.Link.Deliver(frame) // the Close frame says the same
		g.Step(1)
		g.closed(p, wire.CloseMalformed, reason)
		testkit.DeepEqual(t, g.IsCurrent(bystander), true)
	}
}

func FuzzLinkDeliver(f *testing.F) {
	f.Add(wire.Command{Sequence: 1, Name: "say", Params: map[string]any{"n": 1.0, "text": "a"}}.Append(nil), wire.Ack{Tick: 2}.Append(nil))
	f.Add([]byte{byte(wire.TypeResync)}, []byte{byte(wire.TypeGoodbye)})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		g := plainGame(t)
		p, bystander := g.join(), g.join()
		for _, frame := range [][]byte{first, second} {
			err := p.Link.Deliver(frame)
			if g.Step(2); err != nil && p.Closed == nil {
				t.Fatalf("the link outlived the error %v", err)
			}
		}
		testkit.DeepEqual(t, g.IsCurrent(bystander), true)
	})
}
