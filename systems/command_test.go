package systems_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type say struct {
	Text  string
	About ecs.Entity `check:"optional"`
}

// talking returns a game whose command say notes its text and its tick.
func talking(t *testing.T, config systems.Config) *game {
	g := newGame(t, config)
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "say", From: systems.FromPlayer}, func(s *say, _ ecs.Entity) error {
		return g.note(s.Text, g.Now().Number)
	}))
	return g
}

func text(s string) ecs.Fields { return ecs.Fields{"text": s} }

func TestFromSaysWhoMaySend(t *testing.T) {
	g := newGame(t, systems.Config{})
	for name, from := range map[string]systems.Sender{"smite": systems.FromServer, "walk": systems.FromPlayer, "aim": systems.FromReflex} {
		testkit.NoError(t, g.AddCommand(systems.Command{Name: name, From: from, Run: func(_ ecs.Record, player ecs.Entity) error {
			return g.note(name, player != ecs.None)
		}}))
	}
	testkit.ErrorContains(t, g.Send("smite", nil, 0), "has not started")
	g.start()
	player := g.join("")
	testkit.ErrorContains(t, g.ask(player, "smite", nil), "only the server may send")
	testkit.ErrorContains(t, g.ask(player, "aim", nil), "only a module's server.lua may send")
	testkit.ErrorContains(t, g.ask(player, "wakl", nil), `unknown command "wakl" (did you mean "walk"?)`)
	testkit.Equal(t, g.ask(player, "smit", nil).Error(), `unknown command "smit"`)
	for _, name := range []string{"smite", "walk", "aim"} {
		g.Submit(player, systems.Request{Name: name, Reflex: true})
		testkit.NoError(t, g.Send(name, nil, 0))
	}
	g.Step(1)
	g.noted("smite false", "walk true", "walk false", "aim true", "aim false")
}

func TestCommandsRunInOrderAndThoseTheyQueueRunInTheNextTick(t *testing.T) {
	g := talking(t, systems.Config{})
	g.command("relay", func(ecs.Entity) error { return g.Send("say", text("relayed"), 0) })
	g.start()
	a, b := g.join(""), g.join("")
	g.Submit(b, systems.Request{Name: "say", Params: text("first"), Sequence: 1 << 32})
	testkit.NoError(t, g.Send("relay", nil, 0))
	params := text("second")
	testkit.NoError(t, g.Send("say", params, 0))
	params["text"] = "third"
	g.Submit(a, systems.Request{Name: "say", Params: params, Sequence: 5, Reflex: true})
	g.Step(1)
	alike(t, g.results, []systems.Result{{Player: b, Sequence: 1 << 32}, {Player: a, Sequence: 5, Reflex: true}})
	g.Step(2)
	g.noted("first 1", "second 1", "third 1", "relayed 2")
	testkit.Equal(t, len(g.results), 0)
}

func TestDelaysRoundUpToTicks(t *testing.T) {
	g := talking(t, systems.Config{})
	g.start()
	for i, delay := range []float64{0.11, 0.1, 0.1, 0.1, 0.001, math.Inf(1)} {
		testkit.NoError(t, g.Send("say", text("abcdef"[i:i+1]), delay))
	}
	testkit.ErrorContains(t, g.Send("say", text("x"), -1), "a delay cannot be -1 seconds")
	testkit.ErrorContains(t, g.Send("say", text("x"), math.NaN()), "a delay cannot be NaN seconds")
	g.Step(9)
	g.noted("e 1", "b 3", "c 3", "d 3", "a 4")
}

func TestACommandWhoseEntityHasGoneIsDropped(t *testing.T) {
	g := talking(t, systems.Config{})
	g.start()
	gone := g.Spawn()
	testkit.NoError(t, g.Send("say", ecs.Fields{"text": "gone", "about": gone}, 0.1))
	testkit.NoError(t, g.Send("say", ecs.Fields{"text": "here", "about": g.Spawn()}, 0.1))
	g.Despawn(gone)
	g.Spawn()
	g.Step(3)
	g.noted("here 3")
	testkit.Equal(t, g.Log.String(), "")
}

func TestTheQueueHasALimit(t *testing.T) {
	g := talking(t, systems.Config{MaxWaitingCommands: 2})
	g.start()
	player := g.join("")
	testkit.NoError(t, g.Send("say", text("a"), 0))
	testkit.NoError(t, g.Send("say", text("b"), 1))
	testkit.ErrorContains(t, g.Send("say", text("c"), 0), "too many commands are waiting: the limit is 2")
	testkit.ErrorContains(t, g.ask(player, "say", text("d")), "too many commands are waiting")
	testkit.NoError(t, g.ask(player, "say", text("e")))
	g.noted("a 1", "e 2")
}

func TestTheSenderLearnsARefusalButNotAFault(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.command("refuse", func(ecs.Entity) error { return systems.Refusal("not enough mana") })
	g.command("fail", func(ecs.Entity) error { return errors.New("a secret") })
	g.start()
	player := g.join("")
	testkit.Equal(t, g.ask(player, "refuse", nil).Error(), "not enough mana")
	testkit.Equal(t, g.Log.String(), "")
	g.Submit(player, systems.Request{Name: "fail"})
	testkit.ErrorContains(t, g.Tick(), `command "fail": a secret`)
	testkit.Equal(t, g.results[0].Err.Error(), "the command failed on the server")
	testkit.Equal(t, strings.Contains(g.Log.String(), "a secret"), true)
}

func TestAnOverrunThrottlesOnlyItsSender(t *testing.T) {
	g := talking(t, systems.Config{TickRate: 1})
	g.command("spin", func(ecs.Entity) error { return systems.ErrOverrun })
	g.start()
	greedy, other := g.join(""), g.join("")
	for range 4 { // the command itself is never switched off
		g.Submit(greedy, systems.Request{Name: "spin"})
		testkit.Equal(t, errors.Is(g.Tick(), systems.ErrOverrun), true)
		testkit.NoError(t, g.ask(other, "say", text("hello")))
		g.Step(2)
		testkit.ErrorContains(t, g.ask(greedy, "say", text("hello")), "your commands are paused")
	}
}

func TestOnlyPlayersInTheRoomCommand(t *testing.T) {
	g := talking(t, systems.Config{})
	g.start()
	left, kicked, despawned := g.join(""), g.join(""), g.join("")
	for _, e := range []ecs.Entity{left, kicked, despawned, g.Spawn(), ecs.None} {
		g.Submit(e, systems.Request{Name: "say", Params: text("hello")})
	}
	g.Leave(left)
	testkit.NoError(t, g.Kick(kicked, "out"))
	g.Despawn(despawned)
	g.Step(1)
	testkit.Equal(t, len(g.results), 5)
	for _, result := range g.results {
		testkit.ErrorContains(t, result.Err, "you are not in the room")
	}
	g.noted()
}
