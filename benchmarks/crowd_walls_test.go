package benchmarks

import (
	"runtime"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// tiledFloor covers a map with tiles that are not solid.
func tiledFloor(m *space.Map) (err error) {
	for i := 0; i < crowdMapSide*crowdMapSide && err == nil; i++ {
		err = m.SetTile(float64(i%crowdMapSide), float64(i/crowdMapSide), uint32(1+i%7), 1)
	}
	return err
}

// roomsWithDoors divides a map into square rooms, with a door of two tiles in each wall.
func roomsWithDoors(m *space.Map) (err error) {
	const room = 32
	for i := 0; i < crowdMapSide*crowdMapSide && err == nil; i++ {
		x, y := i%crowdMapSide, i/crowdMapSide
		if door := room/4 + (x/room*7+y/room*13)%5; (x%room == 0 || y%room == 0) && (x%room+y%room)/2 != door {
			err = m.SetSolid(float64(x), float64(y), true)
		}
	}
	return err
}

// BenchmarkCrowdOnMaps ticks crowd in turn without a map and on one, and reports the ratio of the median ticks.
func BenchmarkCrowdOnMaps(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plain := timeServer(mustCrowd(b, crowdEntities, crowdClients))
	sight, lineOfSight := systems.Config{Sight: true}, systems.Config{LineOfSight: true}
	for _, c := range []struct {
		name   string
		config systems.Config
		build  func(*space.Map) error
	}{
		{"sight-on-tiles", sight, tiledFloor},
		{"few-walls", lineOfSight, scatteredWalls(4 * tilesPerWall)},
		{"crowd-walls", lineOfSight, scatteredWalls(tilesPerWall)},
		{"many-walls", lineOfSight, scatteredWalls(tilesPerWall / 16)},
		{"rooms", lineOfSight, roomsWithDoors},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, err := newWalledCrowd(c.config, crowdEntities, crowdClients, c.build)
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
