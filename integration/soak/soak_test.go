package main

import (
	"strings"
	"testing"
	"time"
)

func TestAMomentOfSoakingPasses(t *testing.T) {
	// The heap is still filling up, so it gets more slack than in a real run.
	if err := soak(config{duration: 2 * time.Second, seed: 1, heapSlack: 32 << 20}, t.Output()); err != nil {
		t.Error(err)
	}
}

func TestEachWrongCountFailsTheRun(t *testing.T) {
	for want, o := range map[string]outcome{
		"grew from 1 KiB to 3 KiB": {earlyHeap: 1 << 10, lateHeap: 3 << 10},
		"1 mismatches":             {mismatches: 1},
		"of 0 commands":            {},
		"1 were confirmed":         {sent: 2, confirmed: 1, ran: 2},
		"3 ran":                    {sent: 2, confirmed: 2, ran: 3},
		"1 were out of order":      {sent: 2, confirmed: 2, ran: 2, disorder: 1},
	} {
		if err := o.judge(1 << 10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestHeapLevelsIgnoreTheWarmUpAndSpikes(t *testing.T) {
	heap := heapSamples{1, 2, 3, 10, 99, 10, 11, 11, 11, 11, 11, 11, 12, 12, 99}
	if early, late := heap.levels(); early != 10 || late != 12 {
		t.Errorf("early %d, late %d", early, late)
	}
}
