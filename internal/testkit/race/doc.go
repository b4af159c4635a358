// Package race tells tests whether the race detector is on. It allocates on its
// own account, so tests that count allocations skip themselves under it.
package race
