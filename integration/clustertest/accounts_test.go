//go:build unix

package clustertest

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testdb"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// Each join takes a coin from the account's purse, and puts it into the room's chest.
const tollGame = `
World:Component("Purse", { gold = { type = "int", default = 100 } }, { profile = true })
World:Component("Chest", { gold = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Chest = {} }) end)
Players:OnJoin(function(player)
  if player.Player.name ~= "ann" then return end
  player.Purse.gold = player.Purse.gold - 1
  for _, chest in World:Query("Chest") do chest.gold = chest.gold + 1 end
end)`

type (
	Purse struct{ Gold int32 }
	Chest struct{ Gold int32 }
)

func (n *node) joinAs(name, room string) (*client.Client, error) {
	url := n.url
	url.Room = room
	c, err := client.Join(testkit.Context(n.t), quic.Dial, url.String(), client.Config{
		Name: name, GuestSecret: "the long secret of " + name, Logger: slog.New(slog.DiscardHandler),
	})
	if err == nil {
		n.t.Cleanup(c.Close)
	}
	return c, err
}

func TestOneAccountThatJoinsThroughTwoNodesAtOnceEndsInOneRoom(t *testing.T) {
	t.Parallel()
	game, database := testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.lua": tollGame}), testdb.Start(t)
	f := newFleet(t, sharedNATS(t), longLease(), 0)
	f.launch(game).awaitLog("need one database")
	for range 2 {
		f.nodes = append(f.nodes, f.launch(game, "--db", database.URL()).awaitURL())
	}
	f.awaitRoster()
	// A watcher keeps each room on its node. The first node has "main", so the second gets the attic.
	rooms := []string{"main", "attic"}
	for i, room := range rooms {
		watcher := testkit.Must(f.nodes[i].joinAs("watcher of "+room, room))
		ctx, stop := context.WithCancel(t.Context())
		var watching sync.WaitGroup
		watching.Go(func() {
			for watcher.Next(ctx) == nil { // Reading keeps the watcher's connection alive.
			}
		})
		t.Cleanup(func() { stop(); watching.Wait() })
		f.nodes[0].awaitLoad(f.nodes[0], func(load saves.Load) bool { return load.Players > 0 })
	}
	if f.host("main") == f.host("attic") {
		t.Fatal("both rooms run on one node")
	}

	for range 5 {
		var joining sync.WaitGroup
		clients := make([]*client.Client, len(rooms))
		for i, room := range rooms {
			joining.Go(func() { clients[i], _ = f.nodes[i].joinAs("ann", room) }) // The later join may refuse the earlier.
		}
		joining.Wait()
		testkit.Await(t, "exactly one of the clients plays on", func() bool {
			playing := 0
			for _, c := range clients {
				if c != nil && c.Poll() == nil {
					playing++
				}
			}
			return playing == 1
		})
	}

	var purse, chests int32
	for i, room := range rooms {
		ann := testkit.Must(f.nodes[i].joinAs("ann", room))
		for _, chest := range ecs.NewQuery1[Chest](ann.World()).All() {
			chests += chest.Gold
		}
		for player, p := range ecs.NewQuery1[Purse](ann.World()).All() {
			if player == ann.Player() {
				purse = p.Gold
			}
		}
	}
	if purse+chests != 100 || chests < 5 {
		t.Errorf("the purse has %d gold and the chests have %d", purse, chests)
	}
}

func TestADeadNodesCreatedRoomIsRestoredWithoutAClient(t *testing.T) {
	t.Parallel()
	game := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"game.lua":        `if Room.Name == "main" then World:OnStart(function() Rooms:Create("vault") end) end`,
		"rooms/vault.lua": ``,
	})
	f := newFleet(t, sharedNATS(t), shortLease(), 0)
	first := f.launch(game).awaitURL()
	testkit.Await(t, "the vault runs", func() bool { return first.stderr.Has("room=vault--") })
	second := f.launch(game).awaitURL()
	f.nodes = []*node{first, second}
	f.awaitRoster()
	f.awaitSave("main") // Otherwise the restored "main" would deliver its entry again, and so wake the vault.
	first.kill()
	testkit.Await(t, "the other node has the vault", func() bool { return second.stderr.Has("room=vault--") })
}
