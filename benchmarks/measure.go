package benchmarks

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/tickwire/tickwire/internal/bots/summary"
)

const (
	defaultRounds = 31
	ticksPerRound = 5
)

// Options adjust a measurement. The zero value works.
type Options struct {
	Entities int // 0 means the workload's own size
	Rounds   int // each is the baseline and then five ticks; 0 means 31
	Threads  int // 0 means one, or all cores for a workload that measures parallel speed
}

// Measure runs a workload in turn with the baseline, and checks its result. Meanwhile it
// sets GOMAXPROCS, which holds for the whole program.
func Measure(ctx context.Context, w Workload, options Options) (Result, error) {
	result, err := measure(ctx, w, cmp.Or(options.Entities, w.Entities), cmp.Or(options.Rounds, defaultRounds), options.Threads)
	if err != nil {
		return Result{}, fmt.Errorf("workload %s: %w", w.Name, cmp.Or(ctx.Err(), err)) // An interrupt also ends a peer.
	}
	return result, nil
}

func measure(ctx context.Context, w Workload, entities, rounds, threads int) (Result, error) {
	if entities < 1 || rounds < 1 {
		return Result{}, fmt.Errorf("entities and rounds must be positive, not %d and %d", entities, rounds)
	}
	trial, err := w.Start(entities)
	if err != nil {
		return Result{}, err
	}
	defer trial.release()
	if threads <= 0 && !trial.allCores {
		threads = 1
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	taken, err := trial.sample(ctx, rounds, threads != 1)
	if err != nil {
		return Result{}, err
	}
	if err := trial.Check(); err != nil {
		return Result{}, fmt.Errorf("wrong result: %w", err)
	}
	result := taken.summarize(entities)
	result.Workload, result.Target = w.Name, w.Target
	trial.report(&result)
	return result, nil
}

type samples struct {
	ticks    []time.Duration
	units    []float64 // for each round, nanoseconds in one u
	costs    []float64 // for each round, its median tick in u
	speedups []float64 // for each round, the median tick on one thread divided by the round's own
}

func (t *Trial) sample(ctx context.Context, rounds int, withSpeedup bool) (samples, error) {
	var s samples
	base := newBaseline()
	if _, err := t.round(ctx); err != nil { // buffers grow to their steady size
		return s, err
	}
	runtime.GC()
	for range rounds {
		unit := base.unit()
		ticks, err := t.round(ctx)
		if err != nil {
			return s, err
		}
		s.ticks = append(s.ticks, ticks[:]...)
		s.units = append(s.units, unit)
		s.costs = append(s.costs, float64(median(ticks[:]))/unit)
		if withSpeedup {
			alone, err := t.roundOnOneThread(ctx)
			if err != nil {
				return s, err
			}
			s.speedups = append(s.speedups, float64(median(alone[:]))/float64(max(median(ticks[:]), 1)))
		}
	}
	return s, nil
}

func (t *Trial) roundOnOneThread(ctx context.Context) ([ticksPerRound]time.Duration, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return t.round(ctx)
}

func (t *Trial) round(ctx context.Context) (ticks [ticksPerRound]time.Duration, err error) {
	for i := range ticks {
		if err = ctx.Err(); err == nil {
			err = t.prepare()
		}
		if err != nil {
			return ticks, err
		}
		start := time.Now()
		if err := t.Step(); err != nil {
			return ticks, err
		}
		ticks[i] = time.Since(start)
	}
	return ticks, nil
}

func (s samples) summarize(entities int) Result {
	var total time.Duration
	for _, tick := range s.ticks {
		total += tick
	}
	p50 := median(s.ticks)
	speedup := 0.0
	if len(s.speedups) > 0 {
		speedup = median(s.speedups)
	}
	return Result{
		Threads:        runtime.GOMAXPROCS(0),
		Speedup:        speedup,
		Entities:       entities,
		Ticks:          len(s.ticks),
		UnitNs:         median(s.units),
		NsPerEntity:    float64(p50) / float64(entities),
		UPerEntity:     median(s.costs) / float64(entities),
		TicksPerSecond: float64(len(s.ticks)) / max(total, 1).Seconds(),
		P50:            p50,
		P99:            summary.Percentile(s.ticks, 99),
	}
}

func median[T cmp.Ordered](values []T) T { return summary.Percentile(values, 50) }
