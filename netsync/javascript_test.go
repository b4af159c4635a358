package netsync_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// tapeRandomGame plays random edits to clients that fall behind, lose frames with their connections, and ask for keyframes.
func tapeRandomGame(t testing.TB, seed uint64, ticks int, every uint64) []*taper {
	c := newChaos(predictedGame(t, systems.Config{Sight: seed%2 == 1}, netsync.Config{MaxLag: 100 * time.Millisecond}), seed)
	clients := []*taper{c.tape(0), c.tape(wire.FeatureClock | wire.FeaturePrediction)}
	clients[0].every, clients[1].every = every, every
	stalledUntil := make([]int, len(clients))
	for tick := range ticks {
		if seed%4 == 3 && tick == 10 {
			c.spread()
		}
		for range c.IntN(4) * c.IntN(12) {
			c.edit()
		}
		c.upheaval()
		c.Step(1)
		for i, client := range clients {
			if tick >= stalledUntil[i] {
				client.read()
			}
			switch n := c.IntN(60); {
			case n < 2:
				stalledUntil[i] = tick + c.IntN(12)
			case client.Current && (n == 2 || n < 12 && tick < stalledUntil[i]):
				client.reconnect()
			case n == 12 && client.Current:
				testkit.NoError(t, client.Link.Deliver([]byte{byte(wire.TypeResync)}))
			}
		}
	}
	return clients
}

// tapeCrowd records a view that takes several frames to arrive, several blocks of a column, and two windows of the checksum.
func tapeCrowd(t testing.TB) vector {
	c := newChaos(newGame(t, systems.Config{}, netsync.Config{}), 0)
	var crowd []ecs.Entity
	for range 5000 {
		crowd = append(crowd, c.SpawnIn("crowd", net{}, position{X: 1000 * c.Float32()}, components.Velocity{X: c.Float32(), Y: 9 * c.Float32()}))
	}
	client := c.tape(0)
	client.every = 35
	for range 70 {
		c.world.Despawn(pick(c, crowd))
		if e := pick(c, crowd); c.world.Alive(e) {
			c.Builtins().Position.Get(e).X = float32(pick(c, oddFloats))
		}
		c.Step(1)
		client.read()
	}
	return client.vector
}

// runNodeTests runs a file of js/test. A decoder that hangs, or takes much memory, fails it.
func runNodeTests(t *testing.T, file string, env ...string) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs Node: ", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Duration(max(*seeds, 24))*5*time.Second)
	defer cancel()
	node := exec.CommandContext(ctx, "node", "--max-old-space-size=1024", "--test-reporter=spec", filepath.Join("../js/test", file))
	node.Env = append(os.Environ(), env...)
	if said, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%.8000s", err, said)
	}
}

func TestTheJavaScriptReplica(t *testing.T) {
	// Go's test cache notices only the files that the test itself has opened.
	for _, folder := range []string{"../js/src", "../js/src/decode", "../js/test", vectorFolder} {
		_, err := os.ReadDir(folder)
		testkit.NoError(t, err)
	}
	for _, name := range []string{"bytes", "vectors", "replica", "damage", "overlay"} {
		t.Run(name, func(t *testing.T) { runNodeTests(t, name+".test.js", fmt.Sprint("ROUNDS=", 4**seeds)) })
	}
	t.Run("random edits", func(t *testing.T) {
		folder := t.TempDir()
		write := func(name string, v vector) {
			testkit.NoError(t, os.WriteFile(filepath.Join(folder, name+".json"), v.encode(t), 0o644))
		}
		for seed := range max(*seeds/6, 1) {
			for i, client := range tapeRandomGame(t, seed, 130, 1) {
				write(fmt.Sprintf("seed%d-client%d", seed, i), client.vector)
			}
		}
		write("crowd", tapeCrowd(t))
		runNodeTests(t, "vectors.test.js", "VECTORS="+folder)
	})
}
