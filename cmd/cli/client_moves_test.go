//go:build unix

package cli

import "testing"

const visitsGame = `
World:Component("Visits", { n = "int" }, { profile = true })
Players:OnJoin(function(player)
  if Room.Name == "vault" then return false, "members only" end
  player.Visits.n = player.Visits.n + 1
  Players:NotifyOne(player, "visit", player.Visits.n)
end)
Commands:Define("go", { from = "player", params = { to = "string" }, run = function(params, player) Players:Move(player, params.to) end })
`

func TestTheClientFollowsMovesAndKeepsItsGuest(t *testing.T) {
	server, url := startServer(t, gameFolder(t, visitsGame), "--data", t.TempDir())
	storage := t.TempDir()
	start(t, "client", url, "--storage", storage, "--ticks", "5", "--send", `go {"to": "cellar"}`).
		finish(0, "moved from room main to room cellar\n"+`notification "visit": 2`)
	start(t, "client", url, "--storage", storage, "--ticks", "5", "--send", `go {"to": "vault"}`).
		finish(0, "turned away: members only\nmoved from room main to room main\n"+`notification "visit": 4`)
	start(t, "client", url, "--storage", "", "--ticks", "1").finish(0, `"visit": 1`)
	server.stop()
}
