package netsync_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/netsync"
)

// ticksToLoad lets a rival and then a spy start over in one tick, and times the spy.
func ticksToLoad(t *testing.T, spies, rivals int) int {
	g := plainGame(t)
	rival, spy := g.join(), g.join()
	for p, objects := range map[*stepclient.Peer]int{spy: spies, rival: rivals} {
		for range objects {
			g.Spawn(net{To: components.ToOwner}, owner{Player: p.Player()})
		}
	}
	g.Peers = nil
	g.Replicator.Lobby.Open(testroom.ResumeRequest(g.T, rival))
	return g.Settle(g.Connect(testroom.ResumeRequest(g.T, spy)))
}

func TestThePaceOfAKeyframeDependsOnlyOnItsOwnView(t *testing.T) {
	const large = 33_000 // more than one tick takes on
	testkit.DeepEqual(t, []int{ticksToLoad(t, 1, 0), ticksToLoad(t, 1, large), ticksToLoad(t, large, 0)}, []int{1, 1, 2})
}

func TestAStoreThatHasBeenHiddenLoadsOverSeveralTicks(t *testing.T) {
	g := plainGame(t)
	testkit.NoError(t, g.Hide(g.world.Store(ecs.MainStore), g.join().Player()))
	for range 70_000 {
		g.Spawn(net{})
	}
	if ticks := g.Settle(g.Connect(netsync.Request{})); ticks < 2 {
		t.Errorf("the keyframe took %d ticks", ticks)
	}
}
