package systems_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func keepingGame(t *testing.T) *game {
	g := newGame(t, systems.Config{KeepPlayers: true})
	g.start()
	return g
}

func TestAPlayerWhoIsAwayIsNotShownButItsObjectsAre(t *testing.T) {
	g := keepingGame(t)
	ann, famous := g.join("ann"), g.join("famous")
	house := g.Spawn(net{}, owner{Player: ann})
	g.Builtins().Net.Get(famous).Always = true
	g.Leave(ann)
	g.Leave(famous)
	bob := g.join("bob")
	g.Step(1)
	testkit.Equal(t, fmt.Sprint(g.Sees(bob, ann), g.Sees(bob, house), g.Sees(bob, famous)), "false true true")
	testkit.Equal(t, g.OwnerOf(house), ann)
	testkit.Equal(t, g.join("ann"), ann)
	g.Step(1)
	testkit.Equal(t, g.Sees(bob, ann), true)
	alike(t, g.Players(), []ecs.Entity{ann, famous, bob})
}

func TestAPlayerComesBackAsHiddenAsItLeft(t *testing.T) {
	g := keepingGame(t)
	plain, private, unsent := g.join("plain"), g.join("private"), g.join("unsent")
	g.Builtins().Net.Get(private).To = components.ToOwner
	g.Builtins().Net.Remove(unsent)
	for _, player := range g.Players() {
		g.Leave(player)
	}
	g.Step(1)
	restored := newGame(t, systems.Config{KeepPlayers: true})
	testkit.NoError(t, systems.Restore(restored.Room.Room, g.AppendState(nil), false))
	for _, g := range []*game{g, restored} {
		for _, identity := range []string{"plain", "private", "unsent"} {
			g.join(identity)
		}
		nets := g.Builtins().Net
		testkit.Equal(t, *nets.Get(plain), net{})
		testkit.Equal(t, *nets.Get(private), net{To: components.ToOwner})
		testkit.Equal(t, nets.Has(unsent), false)
	}
}

func TestTheObjectsOfAPlayerWhoIsAwayFollowItsTeam(t *testing.T) {
	g := keepingGame(t)
	ann, red, blue := g.join("ann"), g.join("red"), g.join("blue")
	for player, team := range map[ecs.Entity]int32{ann: 1, red: 1, blue: 2} {
		testkit.NoError(t, g.Builtins().Team.Add(player, components.Team{ID: team}))
	}
	plan := g.Spawn(net{To: components.ToTeam}, owner{Player: ann})
	g.Leave(ann)
	g.Step(2)
	testkit.Equal(t, fmt.Sprint(g.Sees(red, plan), g.Sees(blue, plan)), "true false")
	g.Builtins().Team.Get(ann).ID = 2
	g.Step(1)
	testkit.Equal(t, fmt.Sprint(g.Sees(red, plan), g.Sees(blue, plan)), "false true")
}

func TestDespawningAPlayerWhoIsAwayTakesItsObjects(t *testing.T) {
	g := keepingGame(t)
	ann := g.join("ann")
	house := g.Spawn(owner{Player: ann})
	g.Leave(ann)
	g.Step(2)
	g.Despawn(ann)
	g.Step(1)
	testkit.Equal(t, g.World().Alive(house), false)
	testkit.Equal(t, len(g.Players()), 0)
}

func TestPlayersWhoAreAwayAreInNoTableThatATickWatches(t *testing.T) {
	g := keepingGame(t)
	for n := range 1000 {
		g.Leave(g.join(fmt.Sprint("player", n)))
	}
	g.join("ann")
	g.Step(1)
	testkit.Equal(t, ecs.NewQuery1[net](g.World()).Count(), 1)
	testkit.Equal(t, g.Seated(), 1)
}

func BenchmarkTickWithPlayersAway(b *testing.B) {
	room := systems.NewRoom(systems.Config{KeepPlayers: true})
	if err := room.Start(); err != nil {
		b.Fatal(err)
	}
	for n := range 20_000 {
		player, err := room.Join(systems.Applicant{Identity: fmt.Sprint("player", n)})
		if err != nil {
			b.Fatal(err)
		}
		room.Leave(player)
	}
	for b.Loop() {
		_ = room.Tick()
	}
}
