package systems_test

import (
	"errors"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// hosting starts a game that gives each player an object, and notes their comings and goings.
func hosting(t *testing.T, config systems.Config) *game {
	g := newGame(t, config)
	noting := func(what string) func(ecs.Entity) error {
		return func(player ecs.Entity) error { return g.note(what, len(g.AppendOwned(nil, player))) }
	}
	g.OnJoin(func(player ecs.Entity, options any) error {
		g.Spawn(parent{Entity: g.Spawn(net{}, owner{Player: player})})
		err, _ := options.(error)
		return err
	})
	g.OnDisconnect(noting("disconnect"))
	g.OnReconnect(noting("reconnect"))
	g.OnLeave(noting("leave"))
	g.start()
	return g
}

func (g *game) refuses(a systems.Applicant, want systems.Refusal) {
	g.T.Helper()
	_, err := g.Join(a)
	testkit.Equal[error](g.T, err, want)
}

func (g *game) connected(player ecs.Entity) bool { return g.Builtins().Player.Get(player).Connected }

func TestAPlayerJoinsAndLeavesWithItsObjects(t *testing.T) {
	g := hosting(t, systems.Config{})
	player := g.join("one")
	testkit.Equal(t, *g.Builtins().Player.Get(player), components.Player{Name: "player", Connected: true, Identity: "one"})
	testkit.Equal(t, g.OwnerOf(player), player)
	g.Step(1)
	testkit.Equal(t, g.Views().Public(player), true)
	g.Leave(player)
	g.Leave(player)
	testkit.Equal(t, g.World().Len(), 0)
	g.Step(1)
	g.noted("leave 1")
	alike(t, g.departures, []systems.Departure{{Player: player, Reason: "you have left"}})
	testkit.Equal(t, g.join("one") == player, false)
}

func TestARefusedApplicantLeavesNoTrace(t *testing.T) {
	g := hosting(t, systems.Config{})
	g.refuses(systems.Applicant{Identity: "one", Options: systems.Refusal("wrong password")}, "wrong password")
	g.Step(1)
	testkit.Equal(t, len(g.departures), 0)
	g.refuses(systems.Applicant{Identity: "one", Options: errors.New("a secret")}, "the game failed while you were joining")
	testkit.ErrorContains(t, g.Tick(), "OnJoin: a secret")
	testkit.Equal(t, g.World().Len()+g.Seated()+len(g.Players()), 0)
	g.noted()
}

func TestFullShutAndClosedRoomsRefuse(t *testing.T) {
	g := hosting(t, systems.Config{MaxPlayers: 2})
	member, guest := g.join("one"), g.join("")
	g.Disconnect(guest)
	testkit.Equal(t, g.Joinable(), false)
	g.refuses(systems.Applicant{}, systems.ErrRoomFull)
	testkit.Equal(t, g.join("one"), member)
	g.Leave(guest)
	testkit.Equal(t, g.Joinable(), true)
	g.SetOpen(false)
	g.refuses(systems.Applicant{}, systems.ErrRoomNotOpen)
	testkit.Equal(t, g.join("one"), member)
	g.Close("game over")
	g.Close("again")
	g.refuses(systems.Applicant{Identity: "one"}, systems.ErrRoomNotOpen)
	reason, _ := g.Closed()
	testkit.Equal(t, reason, "game over")
}

func TestADisconnectedPlayerComesBackOrExpires(t *testing.T) {
	g := hosting(t, systems.Config{TickRate: 2, ReconnectSeconds: 2})
	player := g.join("one")
	for _, comeBack := range []func(){func() { testkit.NoError(t, g.Reconnect(player)) }, func() { testkit.Equal(t, g.join("one"), player) }} {
		g.Disconnect(player)
		g.Step(3)
		testkit.Equal(t, g.connected(player), false)
		comeBack()
		g.Step(9)
		testkit.Equal(t, g.connected(player), true)
		g.noted("disconnect 1", "reconnect 1")
	}
	g.Disconnect(player)
	g.Step(3)
	g.Disconnect(player) // as at a restore: the time starts again
	g.Step(3)
	g.noted("disconnect 1")
	g.Step(1)
	g.noted("leave 1")
	alike(t, g.departures, []systems.Departure{{Player: player, Reason: "you were away for too long"}})
	testkit.Equal(t, g.World().Len(), 0)
}

func TestKicksTakeEffectInTheSameTick(t *testing.T) {
	g := hosting(t, systems.Config{})
	friend, cheat, stays := g.join(""), g.join(""), g.join("")
	g.OnLeave(func(ecs.Entity) error { return g.Kick(friend, "helped") })
	testkit.NoError(t, g.Kick(cheat, "cheated"))
	testkit.ErrorContains(t, g.Kick(g.Spawn(), "no"), "not a player")
	g.Step(1)
	alike(t, g.departures, []systems.Departure{{Player: cheat, Reason: "cheated"}, {Player: friend, Reason: "helped"}})
	alike(t, g.Players(), []ecs.Entity{stays})
}

func TestKeepPlayersKeepsThoseWhoSignedIn(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true, MaxPlayers: 1})
	member := g.join("one")
	g.Leave(member)
	testkit.Equal(t, g.connected(member), false)
	guest := g.join("")
	g.refuses(systems.Applicant{Identity: "one"}, systems.ErrRoomFull)
	g.Leave(guest)
	testkit.NoError(t, g.NotifyAll("dawn", nil))
	g.Step(1)
	testkit.Equal(t, len(g.heard), 0)
	testkit.Equal(t, g.World().Len(), 3)
	testkit.Equal(t, g.join("one"), member)
	testkit.Equal(t, g.connected(member), true)
	testkit.Equal(t, g.Seated(), 1)
	g.noted("leave 1", "leave 1", "reconnect 1")
}

func TestAPlayerThatTheGameDespawnsIsGoneForGood(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true})
	player := g.join("one")
	g.World().Despawn(player)
	g.Step(1)
	alike(t, g.departures, []systems.Departure{{Player: player, Reason: "the game removed you"}})
	testkit.Equal(t, g.World().Len()+g.Seated(), 0)

	g.World().Despawn(g.join("one"))
	testkit.Equal(t, g.World().Alive(g.join("one")), true)
	testkit.Equal(t, g.Seated(), 1)
}

func TestADespawnedPlayerLeavesWithOnLeaveAndIsNotKept(t *testing.T) {
	g := hosting(t, systems.Config{KeepPlayers: true})
	driver, passenger := g.join("one"), g.join("two")
	testkit.NoError(t, g.World().Add(passenger, parent{Entity: g.Spawn(parent{Entity: driver})}))
	g.Despawn(driver)
	state := g.AppendState(nil)
	g.Step(1)
	g.noted("leave 1", "leave 1")
	const reason = "the game removed you"
	alike(t, g.departures, []systems.Departure{{Player: driver, Reason: reason}, {Player: passenger, Reason: reason}})
	testkit.Equal(t, g.World().Len()+len(g.Players()), 0)

	restored := newGame(t, systems.Config{KeepPlayers: true})
	testkit.NoError(t, systems.Restore(restored.Room.Room, state, false))
	restored.Step(1)
	testkit.Equal(t, restored.World().Len()+len(restored.Players()), 0)
}
