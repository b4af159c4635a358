package client_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const bansGame = `
World:Component("Banned", { who = "string" })
World:Component("Counter", { n = "int" })
World:Component("Bag", { items = "string[]" })
Players:OnJoin(function(player)
  for _, ban in World:Query("Banned") do
    if ban.who == player.Player.identity then return false, "you are banned" end
  end
  World:Spawn({ NetComponent = { to = "owner" }, Bag = { items = { "stick" } }, Owner = { player = player } })
  World:Spawn({ NetComponent = {}, Counter = { n = 1 } })
end)
Commands:Define("cheat", { from = "player", run = function(_, player)
  for _, bag in player:Owned("Bag") do table.insert(bag.items, "crown") end
  World:Spawn({ Banned = { who = player.Player.identity } })
  Players:Kick(player, "no cheating")
end })
Commands:Define("pardon", { from = "player", run = function() World:First("Banned"):Despawn() end })`

func TestABanHoldsForAKeptPlayerWhoLosesNothingByIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, bansGame)
		game.Settings.KeepPlayers = true
		s := serve(t, game, withData(t.TempDir()), withSignIn(checkJWT(t, false)))
		eve := s.join(signedIn(t, "eve"))
		eve.send("cheat", nil)
		wantFarewell(t, eve.end(), client.CodeLeft, "no cheating")
		for range 2 {
			_, err := s.tryRoom("main", signedIn(t, "eve"))
			wantFarewell(t, err, client.CodeRefused, "you are banned")
			s.restart(game)
		}
		s.join(signedIn(t, "ada")).do("pardon", nil)
		back := s.join(signedIn(t, "eve"))
		back.wantCount(2) // OnJoin has left one for ada, and only one for eve
		if back.Player() != eve.Player() || !slices.Equal(back.items(), []string{"stick", "crown"}) {
			t.Errorf("player %d is back as %d, with %q", eve.Player(), back.Player(), back.items())
		}
	})
}

func TestOnReconnectTurnsAResumingClientAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, `
			Players:OnReconnect(function() return false, "too late" end)
			Players:OnLeave(function() print("has gone") end)`))
		p := s.join(guest)
		p.cut()
		wantFarewell(t, p.end(), client.CodeRefused, "too late")
		s.wantLogged("has gone", 1)
	})
}

func TestARefusedReturnLeavesNothingBehind(t *testing.T) {
	for _, refusal := range []string{`return false, "banned"`, `Players:Kick(player, "banned")`, `player:Despawn()`} {
		synctest.Test(t, func(t *testing.T) {
			game := testgame.Lua(t, strings.Replace(bansGame, `return false, "you are banned"`, `
				World:Spawn({ NetComponent = {}, Counter = { n = 100 } })
				for bag in World:Query("Bag") do bag.Owner.player = player end
				do `+refusal+` end
				return`, 1))
			game.Settings.KeepPlayers = true
			s := serve(t, game, withSignIn(checkJWT(t, false)))
			eve := s.join(signedIn(t, "eve"))
			eve.send("cheat", nil)
			wantFarewell(t, eve.end(), client.CodeLeft, "no cheating")
			_, err := s.tryRoom("main", signedIn(t, "eve"))
			wantFarewell(t, err, client.CodeRefused, "")
			s.join(signedIn(t, "ada")).do("pardon", nil)
			back := s.join(signedIn(t, "eve"))
			back.wantCount(2)
			if !slices.Equal(back.items(), []string{"stick", "crown"}) {
				t.Errorf("after %s, the player is back with %q", refusal, back.items())
			}
		})
	}
}
