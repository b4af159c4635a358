package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/benchmarks"
)

const (
	ticksPerRound = 5
	heapEntities  = 100_000
	// minEntities is the smallest world in which 1% of the entities is a whole entity.
	minEntities = 100
)

// fieldBits are the widths of Colyseus's coordinates, in the order of a figure's fields.
var fieldBits = [2]int{32, 16}

// These are the units that a figure can be stated per.
const (
	perTick   = "tick"
	perEntity = "entity"
	perSnake  = "snake"
	perMover  = "entity that moves"
	perSeen   = "client and seen entity"
)

// A comparison is a workload of package benchmarks that the folder node/ also implements for
// Colyseus. A name that starts with "js-" is of a workload in which Tickwire's side runs in Node too.
type comparison struct {
	workload string
	entities int // 0 means the workload's own size
	per      string
	hasBytes bool
}

// Swarm runs at two sizes, since Colyseus's ids take more bytes in the larger.
var comparisons = []comparison{
	{"swarm", 10_000, perEntity, true},
	{"swarm", 0, perEntity, true},
	{"swarm-decode", 0, perEntity, false},
	{"js-decode", 10_000, perEntity, false},
	{"js-read", 10_000, perEntity, false},
	{"sparse", 0, perMover, true},
	{"jitter", 0, perEntity, true},
	{"idle", 0, perTick, true},
	{"snakes", 0, perSnake, true},
	{"snapshot", 0, perEntity, true},
	{"crowd", 0, perSeen, true},
}

func (c config) limit(entities int) int { return min(entities, cmp.Or(c.entities, entities)) }

// compare runs every comparison. Meanwhile the whole program is limited to one thread.
func compare(ctx context.Context, js scripts, c config, progress io.Writer) (report, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r := report{Colyseus: js.versions, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Rounds: c.rounds}
	heap, err := compareHeaps(ctx, js, c.limit(heapEntities))
	if err != nil {
		return r, fmt.Errorf("heap: %w", err)
	}
	r.Heap = []figure{heap}
	for _, comparison := range comparisons {
		fmt.Fprintln(progress, "running", comparison.workload)
		times, bytes, err := comparison.run(ctx, js, c)
		if err != nil {
			return r, fmt.Errorf("workload %s: %w", comparison.workload, err)
		}
		r.Times = append(r.Times, times)
		if comparison.hasBytes {
			r.Bytes = append(r.Bytes, bytes)
		}
	}
	return r, nil
}

func (c comparison) run(ctx context.Context, js scripts, settings config) (times, bytes figure, err error) {
	var sides [3]side
	entities := settings.limit(c.entities)
	if strings.HasPrefix(c.workload, "js-") {
		node, err := js.startClient(ctx, c.workload, entities, settings.rounds)
		if err != nil {
			return times, bytes, err
		}
		defer node.stop()
		if err := node.awaitWarmUp(); err != nil {
			return times, bytes, err
		}
		sides[0] = node
	} else {
		w, err := benchmarks.Find(c.workload)
		if err != nil {
			return times, bytes, err
		}
		entities = settings.limit(cmp.Or(c.entities, w.Entities))
		trial, err := w.Start(entities)
		if err != nil {
			return times, bytes, err
		}
		sides[0] = tickwireSide{trial, entities}
	}
	for i, bits := range fieldBits {
		node, err := js.start(ctx, c.workload, entities, bits)
		if err != nil {
			return times, bytes, err
		}
		defer node.stop()
		if err := node.awaitWarmUp(); err != nil {
			return times, bytes, err
		}
		sides[1+i] = node
	}
	ticks, err := takeTurns(sides, settings.rounds)
	if err != nil {
		return times, bytes, err
	}
	var ns, sent [3]float64
	for i, s := range sides {
		counted, err := s.finish()
		if err != nil {
			return times, bytes, err
		}
		among := c.divisor(entities, counted)
		ns[i], sent[i] = float64(ticks[i])/among, counted.Bytes/among
	}
	return newFigure(c.workload, entities, c.per, ns), newFigure(c.workload, entities, c.per, sent), nil
}

func (c comparison) divisor(entities int, counted tally) float64 {
	switch c.per {
	case perTick:
		return 1
	case perMover, perSeen:
		return counted.Changed
	}
	return float64(entities)
}

// takeTurns returns each side's median tick. The sides run one at a time in short rounds, so
// that a drift in the machine's speed affects them all alike. The first round is not counted.
func takeTurns(sides [3]side, rounds int) (medians [3]time.Duration, err error) {
	var ticks [3][]time.Duration
	runtime.GC()
	for range 1 + rounds {
		for i, s := range sides {
			took, err := s.run(ticksPerRound)
			if err != nil {
				return medians, err
			}
			ticks[i] = append(ticks[i], took...)
		}
	}
	for i := range ticks {
		counted := slices.Sorted(slices.Values(ticks[i][ticksPerRound:]))
		medians[i] = max(counted[len(counted)/2], 1) // A coarse clock can measure 0.
	}
	return medians, nil
}

func compareHeaps(ctx context.Context, js scripts, entities int) (figure, error) {
	ours, err := benchmarks.ServerHeap(entities)
	if err != nil {
		return figure{}, err
	}
	held := [3]float64{ours / float64(entities)}
	for i, bits := range fieldBits {
		node, err := js.start(ctx, "heap", entities, bits)
		if err != nil {
			return figure{}, err
		}
		counted, err := node.finish()
		if err != nil {
			return figure{}, err
		}
		held[1+i] = counted.Bytes / float64(entities)
	}
	return newFigure("swarm", entities, perEntity, held), nil
}
