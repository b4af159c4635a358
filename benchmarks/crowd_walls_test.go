package benchmarks

import (
	"runtime"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// BenchmarkCrowdOnMaps ticks crowd in turn without a map and on one, and reports the ratio of the median ticks.
func BenchmarkCrowdOnMaps(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plain := timeServer(mustCrowd(b, crowdEntities, crowdClients))
	sight, lineOfSight := systems.Config{Sight: true}, systems.Config{LineOfSight: true}
	for _, c := range []struct {
		name         string
		config       systems.Config
		tilesPerWall int
	}{
		{"sight", sight, tilesPerWall},
		{"no-walls", lineOfSight, 0},
		{"few-walls", lineOfSight, 4 * tilesPerWall},
		{"crowd-walls", lineOfSight, tilesPerWall},
		{"more-walls", lineOfSight, tilesPerWall / 4},
		{"maze", lineOfSight, tilesPerWall / 16},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, err := newWalledCrowd(c.config, crowdEntities, crowdClients, c.tilesPerWall)
			testkit.NoError(b, err)
			trials := [2]*Trial{plain, timeServer(s)}
			var ticks [2][]time.Duration
			for b.Loop() {
				for i, trial := range trials {
					round, err := trial.round(b.Context())
					testkit.NoError(b, err)
					ticks[i] = append(ticks[i], round[:]...)
				}
			}
			testkit.NoError(b, trials[1].Check())
			b.ReportMetric(median(ticks[1]).Seconds()*1000, "ms/tick")
			b.ReportMetric(float64(median(ticks[1]))/float64(median(ticks[0])), "times-crowd")
			b.ReportMetric(float64(s.inSight())/crowdClients, "entities+chunks/client")
		})
	}
}
