package recording_test

import (
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// In this game the world depends on the room's kind, options and nonce, and on all that its server brings in.
var cave = testkit.Files{
	"game.lua": `World:Component("Purse", { gold = "int" }, { profile = true })`,
	"rooms/cave.lua": `
World:Component("Note", { text = "string" })
local function note(...) World:Spawn({ Note = { text = table.concat({ ... }, " ") } }) end
World:OnStart(function() World:Spawn({ Leaderboard = { board = "gold" } }) end)
Commands:Define("paid", { params = { gold = "int" }, run = function(params) note("paid", params.gold) end })
Players:OnJoin(function(player, _, moved)
  player.Purse.gold = player.Purse.gold + Room.Options.level
  note(Players:GetAccount(player), "from", moved.from, "has", player.Purse.gold, "in", Rooms:Create("cave"))
  Services:Post("shop", "/pay", {}, { reply = "paid" })
end)`,
}

func TestACreatedRoomReplaysWithNoDatabaseAndNoService(t *testing.T) {
	game, dir := testgame.Load(t, cave), t.TempDir()
	room := testkit.Must(game.NewRoom(tickwire.RoomConfig{Kind: "cave", Options: map[string]any{"level": 3}, Created: true, Nonce: outbox.NewNonce()}))
	defer room.Release()
	recorder, out := testkit.Must(recording.Create(dir, recording.Start{}, room, quiet)), room.Outbox()

	ann := systems.Applicant{Account: "ann", Hold: "first", Moved: &outbox.Moved{From: "lobby"}}
	_, err := room.Join(ann)
	testkit.ErrorIs(t, err, systems.ErrRoomNotOpen)
	ann.Hold, ann.Invited = "second", true
	testkit.Must(room.Join(ann))
	testkit.NoError(t, room.Tick())
	out.Evict("ann", "second", "elsewhere")
	for _, e := range out.Batch().Entries {
		if release, is := e.Action.(outbox.Release); is {
			ann.Hold, ann.Profile = "third", release.Profile
		}
		out.Answer(e.Key, 200, []byte(`{"gold": 7}`))
		out.Done(e.Key)
	}
	out.SetStandings("gold", outbox.Standings{Names: []string{"Ann"}, Scores: []float64{3}})
	testkit.Must(room.Join(ann))
	testkit.NoError(t, room.Tick())
	testkit.NoError(t, recorder.Close())

	live := outcome{tick: 2, world: dumpOf(t, room)}
	testkit.Contains(t, live.world, "ann from lobby has 6 in cave--", "paid 7", `"names": ["Ann"]`)
	wantSameEnd(t, replay(t, game, readFile(t, filepath.Join(dir, "main.replay"))), live)
}
