package benchmarks

import (
	"errors"
	"runtime"
	"testing"
	"time"
)

const (
	growthFactor     = 10
	mostTimeGrowth   = 13
	mostMemoryGrowth = 11
	// largestBase is the largest default size that is the smaller of the two sizes. A larger one is the larger of them.
	largestBase = 10_000
)

// countedOtherwise are workloads whose size is not a number of entities.
var countedOtherwise = []Workload{
	{Name: "crowd-clients", Entities: crowdClients / growthFactor, Start: func(clients int) (*Trial, error) {
		s, err := newCrowd(crowdEntities, clients)
		if err != nil {
			return nil, err
		}
		return timeServer(s), nil
	}},
	{Name: "rooms", Entities: 50, Start: startRooms},
}

// BenchmarkGrowth runs each workload at two sizes in turn, on one thread, and reports how many times the median tick
// and the heap of the smaller size the larger takes. The heap includes that of the clients. Each of b.N is one round.
func BenchmarkGrowth(b *testing.B) {
	b.Setenv("PATH", "") // C Lua would only take time.
	for _, w := range append(Workloads(), countedOtherwise...) {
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
			if err := errors.Join(small.Check(), large.Check()); err != nil {
				b.Fatal(err)
			}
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
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(trial.release)
	if _, err := trial.round(b.Context()); err != nil {
		b.Fatal(err)
	}
	return &sizedTrial{Trial: trial, heap: liveHeap() - before}
}

func (t *sizedTrial) addRound(b *testing.B) {
	ticks, err := t.round(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	t.ticks = append(t.ticks, ticks[:]...)
}

// startRooms ticks small rooms one after the other. Each replaces ten objects in a tick, and has one client.
func startRooms(count int) (*Trial, error) {
	rooms := make([]*Trial, count)
	for i := range rooms {
		var err error
		if rooms[i], err = (luaGame{folder: "spawn"}).startWithClient(10); err != nil {
			return nil, err
		}
	}
	inEach := func(do func(*Trial) error) func() error {
		return func() (err error) {
			for i := 0; i < count && err == nil; i++ {
				err = do(rooms[i])
			}
			return err
		}
	}
	return &Trial{
		Prepare: inEach((*Trial).prepare),
		Step:    inEach(func(room *Trial) error { return room.Step() }),
		Check:   inEach(func(room *Trial) error { return room.Check() }),
		stop: func() {
			for _, room := range rooms {
				room.release()
			}
		},
	}, nil
}
