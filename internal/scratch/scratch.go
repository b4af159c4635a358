// Package scratch recycles the buffers that a tick fills and forgets.
package scratch

// keep is the capacity that is never worth giving back.
const keep = 4096

// Reset empties s for reuse. A buffer that one unusual tick blew up, such as
// the first tick of a large world, is released after a use that left it mostly
// empty.
func Reset[T any](s []T) []T {
	if cap(s) > keep && len(s) < cap(s)/8 {
		return nil
	}
	return s[:0]
}
