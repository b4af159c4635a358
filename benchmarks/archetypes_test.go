package benchmarks

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// BenchmarkArchetypes ticks a room in which every moving, replicated entity has a table
// of its own. The time per table shows whether the cost grows faster than their number.
func BenchmarkArchetypes(b *testing.B) {
	for _, tables := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(tables), func(b *testing.B) {
			room := systems.NewRoom(systems.Config{})
			spawnOnePerTable(b, room.World(), tables)
			clients := newClientGroup(room, wire.Limits{})
			if err := errors.Join(room.Start(), clients.join(1, room.Tick)); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				err := room.Tick()
				b.StopTimer()
				if err = errors.Join(err, clients.sync()); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
			}
			if err := clients.check(); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*tables), "ns/table")
		})
	}
}

// spawnOnePerTable spawns moving entities, and gives each the tags that spell its number in binary.
func spawnOnePerTable(b *testing.B, world *ecs.World, entities int) {
	var tags []ecs.Patch
	for 1<<len(tags) < entities {
		schema, err := ecs.NewSchema(fmt.Sprint("Tag", len(tags)))
		if err != nil {
			b.Fatal(err)
		}
		tag, err := world.Define(schema)
		if err != nil {
			b.Fatal(err)
		}
		patch, _ := tag.Patch(nil) // A patch without values cannot fail.
		tags = append(tags, patch)
	}
	for i := range entities {
		values := []any{components.NetComponent{}, components.Position{}, components.Velocity{X: 1}}
		for bit, tag := range tags {
			if i>>bit&1 == 1 {
				values = append(values, tag)
			}
		}
		if _, err := world.Spawn(nil, values...); err != nil {
			b.Fatal(err)
		}
	}
}
