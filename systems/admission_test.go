package systems_test

import (
	"errors"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

var banned = systems.Applicant{Identity: "one", Options: systems.Refusal("banned")}

func TestAKickedAndKeptPlayerNeedsTheConsentOfOnJoin(t *testing.T) {
	for _, isAway := range []bool{false, true} {
		g := hosting(t, systems.Config{KeepPlayers: true})
		g.OnJoin(func(player ecs.Entity, _ any) error { return g.World().Add(player, health{Current: 100}) })
		g.Step(1)
		player := g.join("one")
		g.health(player).Current = 7
		owned := g.AppendOwned(nil, player)
		if isAway {
			g.Leave(player)
		}
		testkit.NoError(t, g.Kick(player, "cheat"))
		g.Step(2)
		for range 2 {
			g.refuses(banned, "banned")
			testkit.ErrorContains(t, g.Reconnect(player), "not in the room")
			testkit.Equal(t, g.connected(player), false)
		}

		testkit.Equal(t, g.join("one"), player)
		g.Step(1)
		g.noted("leave 1", "reconnect 1")
		alike(t, g.AppendOwned(nil, player), owned)
		alike(t, g.Players(), []ecs.Entity{player})
		alike(t, []int{g.World().Len(), int(g.health(player).Current), g.Seated()}, []int{3, 7, 1})

		g.Leave(player)
		_, err := g.Join(banned) // the kick is lifted, so OnJoin is not asked
		testkit.NoError(t, err)
	}
}

func TestAKickOutlastsARestore(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true})
	testkit.NoError(t, g.Kick(g.join("one"), "cheat"))
	g.Step(1)
	restored := newGame(t, g.Config())
	restored.OnJoin(func(ecs.Entity, any) error { return systems.Refusal("banned") })
	testkit.NoError(t, systems.Restore(restored.Room.Room, g.AppendState(nil), false))
	restored.Step(1)
	restored.refuses(banned, "banned")
}

func TestOnJoinSeesWhatAKickedPlayerCarriesAndMayKickItAgain(t *testing.T) {
	g := newGame(t, systems.Config{KeepPlayers: true})
	g.OnJoin(func(player ecs.Entity, _ any) error {
		if g.health(player) != nil {
			return g.Kick(player, "marked")
		}
		return nil
	})
	g.start()
	player := g.join("one")
	testkit.NoError(t, errors.Join(g.World().Add(player, health{}), g.Kick(player, "cheat")))
	g.Step(1)
	g.refuses(systems.Applicant{Identity: "one"}, "marked")
	testkit.Equal(t, g.World().Len(), 1)
}

func TestAShutRoomKeepsAKeptPlayerOut(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true})
	player := g.join("one")
	g.Leave(player)
	g.SetOpen(false)
	g.refuses(systems.Applicant{Identity: "one"}, systems.ErrRoomNotOpen)
	testkit.Equal[error](t, g.Reconnect(player), systems.ErrRoomNotOpen)
	g.SetOpen(true)
	testkit.Equal(t, g.join("one"), player)
}

func TestOnReconnectCanRefuse(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true})
	var answer error = systems.Refusal("not now")
	g.OnReconnect(func(ecs.Entity) error { return answer })
	g.Step(1)
	player := g.join("one")
	g.Disconnect(player)
	testkit.Equal(t, g.Reconnect(player), answer)
	g.refuses(systems.Applicant{Identity: "one"}, "not now")
	g.Step(1)
	g.noted("disconnect 1", "reconnect 1", "leave 1", "reconnect 1")
	alike(t, g.departures, []systems.Departure{{Player: player, Reason: "not now"}})
	testkit.Equal(t, g.Seated(), 0)

	answer = errors.New("a bug")
	testkit.Equal(t, g.join("one"), player)
	testkit.ErrorContains(t, g.Tick(), "OnReconnect: a bug")
}
