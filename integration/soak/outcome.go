package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/tickwire/tickwire/internal/bots/summary"
)

// heapSamples holds sizes of the live heap in bytes, measured at even intervals over a run.
type heapSamples []uint64

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // a sync.Pool's contents outlast one collection
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// levels returns the median heap size in the second fifth of the run, and in the last fifth. It skips the first
// fifth, which is the warm-up.
func (h heapSamples) levels() (early, late uint64) {
	fifth := len(h) / 5
	return summary.Percentile(slices.Clone(h[fifth:2*fifth]), 50), summary.Percentile(slices.Clone(h[len(h)-fifth:]), 50)
}

// outcome is what a run has counted.
type outcome struct {
	earlyHeap, lateHeap uint64
	mismatches          int64
	sent, confirmed     int64 // the commands that the clients sent, and those that they saw succeed
	ran, disorder       int64 // the commands that the game ran, and those that came out of order
}

func (o outcome) judge(heapSlack uint64) error {
	var errs []error
	if o.lateHeap > o.earlyHeap+heapSlack {
		errs = append(errs, fmt.Errorf("the live heap grew from %d KiB to %d KiB", o.earlyHeap>>10, o.lateHeap>>10))
	}
	if o.mismatches != 0 {
		errs = append(errs, fmt.Errorf("replicas had %d mismatches", o.mismatches))
	}
	if o.sent == 0 || o.confirmed != o.sent || o.ran != o.sent || o.disorder != 0 {
		errs = append(errs, fmt.Errorf("of %d commands sent, %d were confirmed, %d ran, and %d were out of order", o.sent, o.confirmed, o.ran, o.disorder))
	}
	return errors.Join(errs...)
}
