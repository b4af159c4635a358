package benchmarks

import (
	"errors"
	"testing"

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
