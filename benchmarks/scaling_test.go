//go:build unix

package benchmarks

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

const (
	growthFactor     = 10
	mostTimeGrowth   = 13
	mostMemoryGrowth = 11
	// A workload whose own size is over largestBase starts from a tenth of that size.
	largestBase = 10_000
)

// crowdByClients is the server of the workload crowd, with its size in clients. They drop their replicas once those
// have been checked, since each replica holds every player, and so their sum grows with the square of the size.
var crowdByClients = Workload{Name: "crowd-clients", Entities: crowdClients / growthFactor, Start: func(clients int) (*Trial, error) {
	s, err := newCrowd(crowdEntities, clients)
	if err != nil {
		return nil, err
	}
	if err := s.verify(); err != nil {
		return nil, err
	}
	for _, client := range s.peers {
		client.Replica, client.Updater = nil, nil
	}
	acknowledge := func() error { return s.acknowledge(s.peers) }
	return &Trial{Prepare: func() error { s.draw(); return acknowledge() }, Step: s.room.Tick, Check: acknowledge}, nil
}}

// BenchmarkScaling runs each workload at two sizes in turn, on one thread, and reports how many times the median tick
// and the heap of the smaller size the larger takes. The heap includes the clients' replicas. Each of b.N is one round.
func BenchmarkScaling(b *testing.B) {
	b.Setenv("PATH", "") // C Lua would only take time.
	for _, w := range append(Workloads(), crowdByClients) {
		if w.Entities > largestBase {
			w.Entities /= growthFactor
		}
		b.Run(w.Name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			small, large := startSized(b, w, w.Entities), startSized(b, w, growthFactor*w.Entities)
			for b.Loop() {
				small.addRound(b)
				large.addRound(b)
			}
			testkit.NoError(b, errors.Join(small.Check(), large.Check()))
			slower, larger := float64(median(large.ticks))/float64(median(small.ticks)), large.heap/small.heap
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(w.Entities), "n")
			b.ReportMetric(slower, "times-time")
			b.ReportMetric(larger, "times-heap")
			if slower > mostTimeGrowth || larger > mostMemoryGrowth {
				b.Logf("grows too fast: from %v and %.0f KB to %v and %.0f KB", median(small.ticks), small.heap/1000, median(large.ticks), large.heap/1000)
			}
		})
	}
}

type sizedTrial struct {
	*Trial
	heap  float64 // what it holds after its first round
	ticks []time.Duration
}

func startSized(b *testing.B, w Workload, size int) *sizedTrial {
	before := liveHeap()
	trial, err := w.Start(size)
	testkit.NoError(b, err)
	b.Cleanup(trial.release)
	_, err = trial.round(b.Context())
	testkit.NoError(b, err)
	return &sizedTrial{Trial: trial, heap: liveHeap() - before}
}

// addRound takes CPU time, because on a busy machine only the longer ticks would be interrupted.
func (t *sizedTrial) addRound(b *testing.B) {
	for range ticksPerRound {
		testkit.NoError(b, t.prepare())
		before := cpuTime(b)
		testkit.NoError(b, t.Step())
		t.ticks = append(t.ticks, max(cpuTime(b)-before, time.Microsecond))
	}
}
