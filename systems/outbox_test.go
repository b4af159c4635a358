package systems_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	g := newTown(t, systems.Config{})
	testkit.ErrorContains(t, g.Post("shop", "", nil, outbox.Reply{}), "OnStart")
	g.start()
	ann, rock := g.join("ann"), g.Spawn(position{})
	before := g.AppendState(nil)
	create := func(kind string, options ecs.Fields, players ...ecs.Entity) error {
		_, err := g.CreateRoom(kind, options, players...)
		return err
	}
	post := func(data any, command string, with ecs.Fields) error {
		return g.Post("shop", "/buy", data, outbox.Reply{Command: command, With: with})
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{create("cav", nil, ann), `"cave"`},
		{create("cave", nil, ann, rock), "not a player"},
		{create("cave", ecs.Fields{"leader": ann}, ann), "holds an entity"},
		{g.Move(ann, "The Den", nil), "not a room's name"},
		{g.Move(ann, "*cav", nil), "unknown kind"},
		{g.Move(ann, "den", strings.Repeat("x", 9000)), "the limit is 8192"},
		{g.Move(ann, "den", []ecs.Entity{rock}), "holds an entity"},
		{g.Ban(ann, "", 0), "more than 0 seconds"},
		{g.Ban(ann, "", math.NaN()), "more than 0 seconds"},
		{g.Ban(ann, strings.Repeat("x", 2000), 1), "the limit is 1024"},
		{g.Ban(rock, "", 1), "not a player"},
		{g.SubmitScore("xp", ann, math.Inf(1), outbox.Best), "finite"},
		{g.SubmitScore("x\x00p", ann, 1, outbox.Best), "printable"},
		{g.SubmitScore("xp", ann, 1, 9), "no mode 9"},
		{g.SubmitScore("xp", rock, 1, outbox.Sum), "not a player"},
		{g.Post("", "", nil, outbox.Reply{}), "a service's name is"},
		{g.Post("https://shop.example.com", "", nil, outbox.Reply{}), "a service's name is"},
		{g.Post("shop", "/../admin", nil, outbox.Reply{}), "leave the service's URL"},
		{post(math.NaN(), "", nil), "NaN"},
		{post(map[int]int{5: 1}, "", nil), "neither a list nor keyed by strings"},
		{post(nil, "payd", nil), `"paid"`},
		{post(nil, "", ecs.Fields{"item": "axe"}), "no command"},
		{post(nil, "paid", ecs.Fields{"itme": "axe"}), `"item"`},
		{post(nil, "paid", ecs.Fields{"price": 0}), "at least 1"},
		{post(nil, "paid", ecs.Fields{"status": 200}), "comes from the answer"},
	} {
		testkit.ErrorContains(t, c.err, c.want)
	}
	testkit.Equal(t, bytes.Equal(g.AppendState(nil), before), true)
}

func TestAnUndoTakesBackAllThatWasToLeave(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob, cy := g.join("ann"), g.join("bob"), g.join("cy")
	g.buy(ann)
	before := g.AppendState(nil)
	g.World().Journal().Begin()
	g.buy(ann)
	_, err := g.CreateRoom("cave", nil, ann)
	testkit.NoError(t, errors.Join(err, g.Move(bob, "den", 1), g.Ban(cy, "spam", 1), g.SubmitScore("xp", ann, 1, outbox.Sum)))
	g.World().Journal().Undo()
	alike(t, []bool{bytes.Equal(g.AppendState(nil), before), g.Outbox().Urgent()}, []bool{true, false})
}

func TestAFullOutboxRefusesTheGameAndStillReleases(t *testing.T) {
	for limit, add := range map[int]func(*town, ecs.Entity) error{
		100_000: func(g *town, ann ecs.Entity) error { return g.SubmitScore("xp", ann, 1, outbox.Sum) },
		68:      func(g *town, _ ecs.Entity) error { return g.Post("shop", "", strings.Repeat("x", 1e6), outbox.Reply{}) },
	} {
		g := startedTown(t, systems.Config{})
		ann := g.Admit(g.claimed("ann", "h1", 1))
		for range limit {
			testkit.NoError(t, add(g, ann))
		}
		testkit.ErrorIs(t, add(g, ann), systems.ErrOutboxFull, "100000 entries or 64 MiB")
		g.Leave(ann)
		for _, e := range g.Outbox().Entries()[:limit] {
			g.Outbox().Done(e.Key)
		}
		g.delivers("release ann h1 2")
		testkit.NoError(t, add(g, g.join("bob")))
	}
}

func TestARoomWithNoServerEmptiesItsOutboxAndHearsNoAnswer(t *testing.T) {
	g := newGame(t, systems.Config{})
	type unanswered struct{ Status int32 }
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "paid"}, func(p *unanswered, _ ecs.Entity) error { return g.note(p.Status) }))
	g.start()
	testkit.NoError(t, errors.Join(g.SubmitScore("xp", g.join(""), 1, outbox.Best), g.Post("shop", "", nil, outbox.Reply{Command: "paid"})))
	testkit.Equal(t, g.Outbox().Len(), 2)
	g.Step(1)
	testkit.Equal(t, g.Outbox().Len(), 0)
	g.noted("0")
}

func TestADamagedOutboxIsAnErrorOrCanStillBeUsed(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob := g.Admit(g.claimed("ann", "h1", 1)), g.Admit(g.claimed("bob", "h2", 1))
	g.buy(ann)
	_, err := g.CreateRoom("cave", ecs.Fields{"level": 2}, ann)
	testkit.NoError(t, errors.Join(err, g.Ban(bob, "spam", 1), g.SubmitScore("xp", ann, 1, outbox.Sum)))
	g.Step(1)
	state, refused := g.AppendState(nil), 0
	entries := g.Outbox().Entries()
	first, last := entries[0].Append(nil), entries[len(entries)-1].Append(nil)
	for at := bytes.Index(state, first) - 2; at < bytes.Index(state, last)+len(last); at++ {
		damaged, next := bytes.Clone(state), newTown(t, systems.Config{})
		damaged[at] ^= 1 << (at % 8)
		if err := systems.Restore(next.Room.Room, damaged, true); err != nil {
			refused++
			continue
		}
		for _, e := range next.Outbox().Batch().Entries {
			next.Outbox().Answer(e.Key, 200, nil)
			next.Outbox().Done(e.Key)
		}
		next.Step(1)
		testkit.Equal(t, next.Outbox().Len(), 0)
	}
	testkit.Equal(t, refused > 0, true)
}

// busyTown has rules that use all of the outbox, at random, and whose notes depend on all that comes in.
func busyTown(t *testing.T) *town {
	g := newTown(t, systems.Config{KeepPlayers: true, MaxPlayers: 4})
	g.OnJoin(func(player ecs.Entity, _ any) error {
		g.Spawn(board{Board: "xp", Size: 2}, owner{Player: player})
		return g.note(g.Account(player), g.Moved(player), g.wallets.Get(player).Gold)
	})
	g.OnLeave(func(player ecs.Entity) error { return g.SubmitScore("xp", player, 1, outbox.Sum) })
	systems.OnChanged(g.Room.Room, func(_ ecs.Entity, _, now *board) error { return g.note(*now) })
	g.system("act", func() (err error) {
		players := g.Players()
		if len(players) == 0 {
			return nil
		}
		switch player := players[g.Rand().IntN(len(players))]; g.Rand().IntN(8) {
		case 0:
			err = g.Move(player, "den", g.Now().Number)
		case 1:
			var name string
			name, err = g.CreateRoom("cave", nil, player)
			_ = g.note(name)
		case 2:
			err = g.Ban(player, "spam", 5)
		case 3:
			_ = g.note(g.buy(player).Action.(outbox.Call).IdempotencyKey)
		}
		return err
	})
	g.start()
	return g
}

func TestARoomThatUsesAllOfItReplaysWithNoServer(t *testing.T) {
	live, replayed, random := busyTown(t), busyTown(t), rand.New(rand.NewPCG(1, 2))
	replayer, out, seen := systems.NewReplayer(replayed.Room.Room), live.Outbox(), map[string]bool{}
	live.Inputs().Enable()
	for tick := range 400 {
		for range 3 {
			switch name := fmt.Sprint("p", random.IntN(6)); random.IntN(6) {
			case 0, 1:
				a := live.claimed(name, fmt.Sprint("h", random.Uint64()), int32(tick))
				a.Identity, a.Moved = []string{"", name}[random.IntN(2)], &outbox.Moved{From: "den", Data: tick}
				_, _ = live.Join(a) // The room may be full.
			case 2:
				hold, _ := out.HoldOf(name)
				out.Evict(name, hold, "elsewhere")
			case 3, 4:
				out.SetStandings("xp", outbox.Standings{Names: []string{name}, Scores: []float64{1}, Ranks: map[string]int{name: tick}})
			case 5:
				live.AppendState(nil)
				for _, e := range out.Batch().Entries {
					seen[fmt.Sprintf("%T", e.Action)] = true
					out.Answer(e.Key, 200, fmt.Appendf(nil, `{"price": %d}`, tick))
					out.Done(e.Key)
				}
			}
		}
		live.Step(1)
		testkit.NoError(t, replayer.Tick(live.Inputs().Take(nil)))
		replayed.noted(live.notes...)
		live.notes = nil
	}
	testkit.Equal(t, len(seen), 6)
	testkit.Equal(t, bytes.Equal(replayed.AppendState(nil), live.AppendState(nil)), true)
}
