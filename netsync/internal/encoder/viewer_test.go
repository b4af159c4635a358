package encoder

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/systems/visibility"
)

func TestAClientWithLongListsOfItsOwnGetsFewerChecksums(t *testing.T) {
	const rounds = 40
	for _, c := range []struct{ chunks, least, most int }{{3, rounds, rounds}, {16, rounds / 7, rounds / 3}} {
		world := ecs.NewWorld(ecs.Config{})
		views := visibility.New(world, components.Register(world), visibility.Config{})
		player, err := world.Spawn(nil, components.Player{})
		testkit.NoError(t, err)
		views.Add(player)
		for range c.chunks {
			_, err := world.Spawn(nil, components.NetComponent{To: components.ToOwner}, components.Owner{Player: player},
				components.TileChunk{Tiles: make([]int32, components.ChunkTiles)})
			testkit.NoError(t, err)
		}
		views.Update()
		e, checksums := New(world, views), 0
		viewer := e.NewViewer(player)
		for tick := range uint64(rounds * delta.ChecksumTicks) {
			e.BeginTick(1+tick, nil)
			viewer.AppendSections(nil, 1<<20)
			if _, isDue := viewer.Checksum(); isDue {
				checksums++
			}
			e.EndTick()
			views.Flush()
		}
		if checksums < c.least || checksums > c.most {
			t.Errorf("with %d chunks there are %d checksums, want %d to %d", c.chunks, checksums, c.least, c.most)
		}
	}
}
