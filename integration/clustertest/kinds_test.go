//go:build unix

package clustertest

import (
	"os"
	"testing"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestPlayersWhoAskDifferentNodesForAKindMeet(t *testing.T) {
	t.Parallel()
	game := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"game.lua":       string(testkit.Must(os.ReadFile("testdata/counter/game.lua"))),
		"rooms/duel.lua": "",
		"game.json":      `{"name": "duels", "rooms": {"duel": {"public": true, "maxPlayers": 2}}}`,
	})
	f := newFleet(t, sharedNATS(t), longLease(), 0)
	for range 2 {
		f.nodes = append(f.nodes, f.launch(game).awaitURL())
	}
	f.awaitRoster()
	first := f.nodes[0].join("*duel")
	host, other := f.host(first.room), f.nodes[0]
	if other == host {
		other = f.nodes[1]
	}
	other.awaitLoad(host, func(load saves.Load) bool { return load.HasSeatFor("duel") })
	testkit.Equal(t, other.join("*duel").room, first.room)
	if third := other.join("*duel"); third.room == first.room || third.room == "main" {
		t.Errorf("a third player sits in %s", third.room)
	}
}
