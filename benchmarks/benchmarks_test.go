package benchmarks_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/benchmarks"
)

// Each of b.N is one round, so -benchtime=31x is what Measure does by default.
func Benchmark(b *testing.B) {
	for _, w := range benchmarks.Workloads() {
		b.Run(w.Group+"/"+w.Name, func(b *testing.B) {
			result, err := benchmarks.Measure(b.Context(), w, benchmarks.Options{Rounds: b.N})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(result.P50), "ns/op")
			if result.Peer != nil {
				b.ReportMetric(result.Peer.NsPerEntity/result.NsPerEntity, "times-peer")
			}
			for unit, value := range map[string]float64{
				"ns/entity": result.NsPerEntity, "speedup": result.Speedup, "u/entity": result.UPerEntity, "u-target": result.Target,
				"B/tick": result.BytesPerTick, "B/entity": result.BytesPerEntity, "seen/client": result.SeenPerClient,
			} {
				if value != 0 {
					b.ReportMetric(value, unit)
				}
			}
		})
	}
}

func TestEveryWorkloadGetsTheRightResult(t *testing.T) {
	for _, w := range benchmarks.Workloads() {
		t.Run(w.Name, func(t *testing.T) {
			if found, err := benchmarks.Find(w.Name); err != nil || found.Description != w.Description {
				t.Errorf("Find gave %q, %v", found.Description, err)
			}
			if _, err := benchmarks.Measure(t.Context(), w, benchmarks.Options{Entities: smallSize(w), Rounds: 1}); err != nil {
				t.Error(err)
			}
		})
	}
}

// smallSize keeps the test quick. An entity of the Lua workloads costs far more than another.
func smallSize(w benchmarks.Workload) int {
	if w.Group == "lua" {
		return min(max(w.Entities/10, 1), 300)
	}
	return min(w.Entities, 1000)
}

func TestAMisspeltWorkloadGetsAHint(t *testing.T) {
	if _, err := benchmarks.Find("iterat"); err == nil || !strings.Contains(err.Error(), "iterate") {
		t.Errorf("got %v", err)
	}
}

func measure(ctx context.Context, trial benchmarks.Trial, rounds int) (benchmarks.Result, error) {
	w := benchmarks.Workload{Name: "test", Entities: 1000, Start: func(int) (*benchmarks.Trial, error) { return &trial, nil }}
	return benchmarks.Measure(ctx, w, benchmarks.Options{Rounds: rounds})
}

func pass() error { return nil }

func TestOnlyStepsAreTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		steps := 0
		got, err := measure(t.Context(), benchmarks.Trial{
			Prepare: func() error { time.Sleep(time.Hour); return nil },
			Step: func() error {
				time.Sleep(time.Millisecond)
				if steps++; steps%10 == 0 {
					time.Sleep(10 * time.Millisecond)
				}
				return nil
			},
			Check:  pass,
			Report: func(r *benchmarks.Result) { r.BytesPerTick = 8 },
		}, 2)
		if err != nil || got.Ticks != 10 || got.P50 != time.Millisecond || got.P99 != 11*time.Millisecond ||
			got.NsPerEntity != 1000 || got.TicksPerSecond != 500 || got.BytesPerTick != 8 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestAFailureGivesNoTime(t *testing.T) {
	broken := errors.New("broken")
	fail := func() error { return broken }
	for name, trial := range map[string]benchmarks.Trial{
		"prepare": {Prepare: fail, Step: pass, Check: pass},
		"step":    {Step: fail, Check: pass},
		"check":   {Step: pass, Check: fail},
	} {
		if got, err := measure(t.Context(), trial, 1); !errors.Is(err, broken) || got.Ticks != 0 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAMeasurementCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := measure(ctx, benchmarks.Trial{Step: func() error { cancel(); return nil }, Check: pass}, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
