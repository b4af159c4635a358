package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestEveryTrialPlaysAndHasSamples(t *testing.T) {
	figures, err := runAll(t.Context(), trials, time.Second)
	testkit.NoError(t, err)
	testkit.Equal(t, len(figures), 11)
	for _, f := range figures {
		if math.IsNaN(f.value) {
			t.Errorf("%s has no samples", f.name)
		}
	}
}

func TestAMissOrAFigureWithoutSamplesFailsTheRun(t *testing.T) {
	var out strings.Builder
	met := percentile("met", []time.Duration{time.Second, time.Millisecond, time.Millisecond}, 50, "keys", atMost(1))
	testkit.NoError(t, report(&out, []figure{met}))
	missed := []figure{met, share("high", 1, 100, "ticks", under(1)), share("none", 0, 0, "shots", atMost(5))}
	testkit.ErrorContains(t, report(&out, missed), "2 of the targets")
	testkit.Contains(t, out.String(), "under 1%", "MISSED", "1 of 100 ticks")
}
