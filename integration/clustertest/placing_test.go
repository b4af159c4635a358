//go:build unix

package clustertest

import (
	"net/http"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestACrowdThatAsksForOneNewRoomGetsOne(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 3)
	players, faults := make([]*player, 20), make([]error, 20)
	var joining sync.WaitGroup
	for i := range players {
		joining.Go(func() { players[i], faults[i] = f.nodes[i%3].tryJoin("attic") })
	}
	joining.Wait()
	for i, p := range players {
		testkit.NoError(t, faults[i])
		p.change(func(v *view) { v.toSend = 1 })
	}
	for _, p := range players {
		p.await("has seen all twenty", func(v view) bool { return v.count == len(players) })
	}
	starts := 0
	for _, n := range f.nodes {
		if n.stderr.Has("room=attic") {
			starts++
		}
	}
	if starts != 1 || len(f.hosts("attic")) != 1 {
		t.Errorf("%d nodes have started the room, and %d run it", starts, len(f.hosts("attic")))
	}
}

func TestNewRoomsGoToTheLeastLoadedNodeAndAnySeatIsFound(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 3)
	busy := f.nodes[0]
	f.nodes[1].awaitLoad(busy, func(load saves.Load) bool { return load.HasSeat })
	for range 3 {
		if p := f.nodes[1].join("*"); p.room != "main" || f.host("main") != busy {
			t.Fatalf("the player sits in %s, and not in the first node's main", p.room)
		}
	}
	busy.awaitLoad(busy, func(load saves.Load) bool { return load.Players == 3 })
	used := map[*node]bool{busy: true}
	for _, room := range []string{"attic", "cellar"} {
		busy.join(room)
		host := f.host(room)
		if used[host] {
			t.Fatalf("%s runs at %s, though a node is idle", room, host.url.Host)
		}
		used[host] = true
		busy.awaitLoad(host, func(load saves.Load) bool { return load.Players == 1 })
	}
}

func TestNodesShareAPinAndAGame(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 3)
	for _, n := range f.nodes {
		if want := f.nodes[0].url.Pin; n.url.Pin != want || want == "" {
			t.Errorf("the pins are %q and %q", n.url.Pin, want)
		}
	}
	stranger := f.launch("testdata/other")
	if stranger.awaitStatus(1); !stranger.stderr.Has("runs a different game") {
		t.Error("the refusal does not say why")
	}
}

func TestADeadNodesPagesAreStillLetIn(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 2)
	gone, witness := f.nodes[0], f.nodes[1]
	gone.stop()
	testkit.Await(t, "the node is off the list", func() bool { return len(get[[]saves.Node](witness, "/nodes")) == 1 })
	for _, n := range []*node{witness, f.add()} {
		for origin, want := range map[string]int{"http://" + gone.url.Host: http.StatusOK, "http://127.0.0.1:1": http.StatusForbidden} {
			if got := n.ask(http.MethodGet, "/connect", http.Header{"Origin": {origin}}, nil); got != want {
				t.Errorf("a page from %s gets %d, want %d", origin, got, want)
			}
		}
	}
}
