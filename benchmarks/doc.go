// Package benchmarks measures Tickwire, and any [Workload] of your own.
//
// Machines differ and drift, so times are stated in u: the time for one entity
// of a movement loop over plain Go slices, which [Measure] runs in turn with the
// workload. Every workload checks its own result, and one that is wrong gives an
// error instead of a time.
//
// To run them all:
//
//	go test -bench . ./benchmarks
package benchmarks
