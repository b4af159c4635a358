// Package summary sums up the samples of benchmarks and load tests.
package summary

import (
	"cmp"
	"slices"
)

// Percentile returns the least value that p percent of the values do not exceed, for a p from 1 to 100. It sorts the
// values, of which there must be at least one.
func Percentile[T cmp.Ordered](values []T, p int) T {
	slices.Sort(values)
	return values[(len(values)*p+99)/100-1]
}
