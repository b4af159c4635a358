// Package race tells tests whether the race detector is on. The detector makes allocations of its own, so tests
// that count allocations skip themselves when it is on.
package race
