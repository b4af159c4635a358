package summary_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/bots/summary"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestPercentileIsTheNearestRank(t *testing.T) {
	for p, want := range map[int]int{1: 10, 25: 10, 26: 20, 50: 20, 99: 40, 100: 40} {
		testkit.Equal(t, summary.Percentile([]int{30, 10, 40, 20}, p), want)
	}
}
