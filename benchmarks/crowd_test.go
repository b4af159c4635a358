package benchmarks

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit/race"
)

func mustCrowd(tb testing.TB, entities, clients int) *scenarioRun {
	tb.Helper()
	s, err := newCrowd(entities, clients)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestACrowdsBytesMeetTheirTarget(t *testing.T) {
	clients := crowdClients
	if race.Enabled {
		clients = 20
	}
	start := func(entities int) (*Trial, error) { return timeViews(mustCrowd(t, entities, clients)), nil }
	r, err := Measure(t.Context(), Workload{Name: "crowd", Entities: crowdEntities, Start: start}, Options{Rounds: 6})
	if err != nil {
		t.Fatal(err)
	}
	perClient := r.BytesPerTick / float64(r.Clients)
	t.Logf("%.0f B a client, who sees %.0f entities", perClient, r.SeenPerClient)
	if perClient <= 0 || perClient > 350 || r.SeenPerClient < 285 {
		t.Error("the most allowed are 350 B, for at least 285 entities")
	}
}

func TestAPlayerSteersItsOwnEntity(t *testing.T) {
	s := mustCrowd(t, 10, 2) // too few for 5% of them to turn
	if _, err := s.peers[1].Send("steer", map[string]any{"degrees": 90.0}); err != nil {
		t.Fatal(err)
	}
	position := s.room.Builtins().Position.Get(s.room.AppendOwned(nil, s.peers[1].Player())[0])
	before := *position
	if err := errors.Join(s.tick(), s.sync(), s.verify()); err != nil {
		t.Fatal(err)
	}
	if position.X != before.X || position.Y <= before.Y {
		t.Errorf("it went from %v to %v; refusals: %v", before, *position, s.peers[1].Refusals)
	}
}

// Views change in every tick, so now and then one is larger than ever, and its lists grow.
func TestASteadyCrowdAllocatesOnlyToGrow(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	const clients, ticks = 100, 128
	run := withoutReplicas(t, mustCrowd(t, crowdEntities, clients))
	// Growth takes about half the limit. A single allocation in every tick would be over it.
	if n := testing.AllocsPerRun(1, func() { run(ticks) }); n >= ticks {
		t.Errorf("%d ticks for %d clients allocate %v times", ticks, clients, n)
	}
}

// BenchmarkCrowdGrowth ticks crowds of several sizes in turn, and reports their
// median ticks and how the cost of a client grows with ten times the world.
func BenchmarkCrowdGrowth(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const small, wide = crowdEntities, 10 * crowdEntities
	sizes := [][2]int{{small, 1}, {small, crowdClients}, {wide, 1}, {wide, crowdClients}}
	trials, ticks := make([]*Trial, len(sizes)), make([][]time.Duration, len(sizes))
	for i, size := range sizes {
		trials[i] = timeServer(mustCrowd(b, size[0], size[1]))
	}
	for b.Loop() {
		for i, trial := range trials {
			round, err := trial.round(b.Context())
			if err != nil {
				b.Fatal(err)
			}
			ticks[i] = append(ticks[i], round[:]...)
		}
	}
	ms := make([]float64, len(sizes))
	for i, size := range sizes {
		if err := trials[i].Check(); err != nil {
			b.Fatal(err)
		}
		ms[i] = median(ticks[i]).Seconds() * 1000
		b.ReportMetric(ms[i], fmt.Sprintf("ms/tick-%d-for-%d", size[0], size[1]))
	}
	b.ReportMetric(ms[3]/ms[1], "growth/whole-tick")
	b.ReportMetric((ms[3]-ms[2])/(ms[1]-ms[0]), "growth/further-client")
}
