package benchmarks

import (
	"errors"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit/race"
)

func TestBytesMeetTheirTargets(t *testing.T) {
	for _, c := range []struct {
		name             string
		entities, rounds int
		target           float64
	}{
		// Six rounds and the first take in a tick with a checksum.
		{"swarm", 10_000, 6, 0.8},
		{"sparse", 10_000, 6, 1.5},
		{"jitter", 10_000, 6, 2.3},
		{"idle", 10_000, 6, 8},
		{"snakes", 100, 6, 12},
		{"snapshot", 10_000, 1, 12},
	} {
		t.Run(c.name, func(t *testing.T) {
			w, err := Find(c.name)
			if err != nil {
				t.Fatal(err)
			}
			result, err := Measure(t.Context(), w, Options{Entities: c.entities, Rounds: c.rounds})
			got := result.BytesPerEntity
			if c.name == "idle" {
				got = result.BytesPerTick
			}
			if err != nil || got <= 0 || got > c.target {
				t.Errorf("it takes %.2f B, and should take at most %v; error: %v", got, c.target, err)
			}
		})
	}
}

func TestAWrongReplicaGivesNoResult(t *testing.T) {
	s := newSwarm(t, 100)
	trial := timeServer(s)
	s.peers[0].World().Despawn(s.peers[0].Player())
	if trial.Check() == nil {
		t.Error("the check passed")
	}
}

func newSwarm(tb testing.TB, entities int) *scenarioRun {
	tb.Helper()
	s, err := newScenarioRun(swarm, entities)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// serverAlone starts a swarm whose client drops its replica, and returns a function
// that runs ticks in which that client only acknowledges.
func serverAlone(t *testing.T, entities int) (run func(ticks int)) {
	return withoutReplicas(t, newSwarm(t, entities))
}

func withoutReplicas(tb testing.TB, s *scenarioRun) (run func(ticks int)) {
	for _, client := range s.peers {
		client.Replica, client.Updater = nil, nil
	}
	return func(ticks int) {
		for range ticks {
			if err := errors.Join(s.tick(), s.acknowledge(s.peers)); err != nil {
				tb.Fatal(err)
			}
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	run := serverAlone(t, 10_000)
	// One run of many ticks, since a mean over runs is rounded down.
	if n := testing.AllocsPerRun(1, func() { run(64) }); n != 0 {
		t.Errorf("64 ticks allocate %v times", n)
	}
}

func TestServerMemoryIsSmallAndLinear(t *testing.T) {
	entities := 10_000
	if race.Enabled {
		entities = 3_000
	}
	small, large := serverHeap(t, entities), serverHeap(t, 10*entities)
	perEntity := large / float64(10*entities)
	t.Logf("%.0f B an entity at %d; %.1f times the heap at %d", perEntity, 10*entities, large/small, entities)
	if perEntity > 200 || large > 11*small {
		t.Error("the most allowed are 200 B and 11 times")
	}
}

func serverHeap(t *testing.T, entities int) float64 {
	held, err := ServerHeap(entities)
	if err != nil {
		t.Fatal(err)
	}
	return held
}

// BenchmarkLateJoin reports the server's longest tick while a client joins a swarm of a million.
func BenchmarkLateJoin(b *testing.B) {
	s := newSwarm(b, 1_000_000)
	var longest []time.Duration
	var ticks int
	for b.Loop() {
		var worst time.Duration
		err := errors.Join(s.leave(), s.join(1, func() error {
			s.draw()
			start := time.Now()
			err := s.room.Tick()
			worst, ticks = max(worst, time.Since(start)), ticks+1
			return err
		}))
		if err != nil {
			b.Fatal(err)
		}
		longest = append(longest, worst)
	}
	if err := s.verify(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(median(longest).Seconds()*1000, "ms/longest-tick")
	b.ReportMetric(float64(ticks)/float64(b.N), "ticks/join")
}
