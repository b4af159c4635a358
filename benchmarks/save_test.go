package benchmarks

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/systems"
)

// BenchmarkAppendState is how long a save of 100,000 entities holds the tick. Its
// buffer is reused, as a server's is.
func BenchmarkAppendState(b *testing.B) {
	movers := []any{components.NetComponent{}, components.Position{X: 1}, components.Velocity{Y: 1}, components.Health{Current: 1}}
	drawn := append([]any{components.Shape{Color: "white", Label: "a label", Points: []float32{0, 0, 1, 1}}}, movers...)
	b.Run("movers", func(b *testing.B) { benchmarkAppendState(b, movers) })
	b.Run("drawn", func(b *testing.B) { benchmarkAppendState(b, drawn) })
}

func benchmarkAppendState(b *testing.B, values []any) {
	const entities = 100_000
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	room, restored := systems.NewRoom(systems.Config{}), systems.NewRoom(systems.Config{})
	template, err := room.World().NewTemplate("", values...)
	must(err)
	must(room.World().SpawnBatch(template, entities, nil))
	must(room.Start())
	must(room.Tick())
	state, best := room.AppendState(nil), time.Hour
	for b.Loop() {
		began := time.Now()
		state = room.AppendState(state[:0])
		best = min(best, time.Since(began))
	}
	b.ReportMetric(best.Seconds()*1000, "best-ms")
	b.ReportMetric(float64(len(state))/entities, "B/entity")
	must(systems.Restore(restored, state, false))
	for i, c := range room.World().Components() {
		if restored.World().Checksum(restored.World().Components()[i]) != room.World().Checksum(c) {
			b.Fatalf("%s differs after a restore", c.Name())
		}
	}
}
