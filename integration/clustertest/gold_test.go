//go:build unix

package clustertest

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire/integration/internal/gold"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/internal/testkit/testdb"
)

// auditEvery leaves most failures to meet what the failure before has left unfinished, which an audit would settle.
const auditEvery = 5

func TestFailingNodesAndAFailingDatabaseNeverMakeOrLoseGold(t *testing.T) {
	t.Parallel()
	if race.Enabled {
		t.Skip("with the race detector, three busy nodes make the other tests' nodes lose their leases")
	}
	random, database, economy := rand.New(rand.NewPCG(1, 0)), testdb.Start(t), gold.New(t, 1)
	wait := func(limit time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(limit)))) }
	// A busy machine can make a healthy node lose so short a lease, and the gold has to survive that too.
	f := newFleet(t, sharedNATS(t), 4*time.Second, 0)
	fill := func() {
		for f.nodes = f.running(); len(f.nodes) < 3; {
			f.nodes = append(f.nodes, f.launch(gold.Game, "--db", database.URL(), economy.ServiceFlag()).awaitURL())
		}
		economy.SetServers(f.nodes[0].url, f.nodes[1].url, f.nodes[2].url)
	}
	// The oldest node is the one that has had the most time to gather rooms.
	failures := []func(){
		func() { f.nodes[0].kill() },
		func() { database.Stop(); wait(2 * time.Second); database.Restart() },
		func() { f.nodes[0].stop() },
		func() { f.nodes[random.IntN(3)].kill() },
		func() { database.Stop(); wait(time.Second); f.nodes[0].kill(); database.Restart() },
		func() { f.nodes[0].kill(); wait(time.Second); f.nodes[1].kill() },
	}
	fill()
	for round := 1; round <= *rounds; round++ {
		economy.Play()
		economy.AwaitMoves(5)
		wait(time.Second)
		failures[(round-1)%len(failures)]()
		fill()
		if round%auditEvery == 0 || round == *rounds {
			economy.Audit()
		}
	}
	economy.Report()
}
