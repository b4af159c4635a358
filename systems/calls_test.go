package systems_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// buy posts a call whose reply is "paid".
func (g *town) buy(player ecs.Entity) outbox.Entry {
	reply := outbox.Reply{Command: "paid", With: ecs.Fields{"player": player, "item": "sword"}}
	testkit.NoError(g.T, g.Post("shop", "/buy", ecs.Fields{"items": []string{"sword"}, "count": 1}, reply))
	entries := g.Outbox().Entries()
	return entries[len(entries)-1]
}

func TestAReplyRunsOnceWhateverTheAnswerIs(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob := g.join("ann"), g.join("bob")
	for body, want := range map[string]string{
		`{"price": 3, "note": "thanks", "extra": [[1]]}`:          "true sword 3 thanks 200",
		`{"price": 3, "item": "axe", "status": 500, "player": 0}`: "true sword 3 none 200",
		`{"price": -1, "note": {"a": 1}}`:                         "true sword 0 none 200",
		`{"price": 1e40, "note": null}`:                           "true sword 0 none 200",
		`<html>`:                                                  "true sword 0 none 200",
		strings.Repeat("[", 60_000):                               "true sword 0 none 200",
	} {
		key := g.buy(ann).Key
		g.Outbox().Answer(key, 200, []byte(body))
		g.Outbox().Answer(key, 200, []byte(body))
		g.Step(2)
		g.noted(want)
	}
	key := g.buy(bob).Key
	g.Leave(bob)
	g.Outbox().Answer(key, 0, nil)
	g.Step(1)
	g.noted("false sword 0 none 0")
}

func TestASaveHasEitherTheCallOrItsReply(t *testing.T) {
	g := startedTown(t, systems.Config{})
	first := g.buy(g.join("ann"))
	call := first.Action.(outbox.Call)
	testkit.Equal(t, string(call.Body), `{"count":1,"items":["sword"]}`)

	g = g.restarted(t)
	testkit.DeepEqual(t, g.Outbox().Entries(), []outbox.Entry{first})
	g.Outbox().Answer(first.Key, 503, nil)
	g = g.restarted(t)
	g.Step(1)
	g.noted("true sword 0 none 503")
	g.delivers()
	if g.buy(ecs.None).Action.(outbox.Call).IdempotencyKey == call.IdempotencyKey {
		t.Error("two calls have one key")
	}
}

func TestAGameCannotDropTheCommandThatAnAnswerWaitsFor(t *testing.T) {
	g := startedTown(t, systems.Config{})
	key := g.buy(ecs.None).Key
	for range 2 { // First the call waits, and then its reply.
		err := systems.Restore(systems.NewRoom(systems.Config{}), g.AppendState(nil), false)
		testkit.ErrorIs(t, err, systems.ErrWouldLose, `command "paid" is waiting for a service's answer`)
		g.Outbox().Answer(key, 200, nil)
	}

	scripted, rules := newGame(t, systems.Config{Nonce: outbox.Nonce{1}}), &systems.Rules{}
	testkit.NoError(t, rules.AddCommand(systems.Command{Name: "paid", Run: func(ecs.Record, ecs.Entity) error { return nil }}))
	testkit.NoError(t, scripted.Scripts().Set(rules))
	scripted.start()
	testkit.NoError(t, scripted.Post("shop", "", nil, outbox.Reply{Command: "paid"}))
	testkit.ErrorContains(t, scripted.Scripts().CheckReload(systems.NewRoom(systems.Config{}).Scripts()), `"paid" is waiting`)
}
