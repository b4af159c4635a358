// Package scratch recycles the temporary buffers of a tick.
package scratch

// keep is the capacity up to which a buffer is always reused.
const keep = 4096

// Reset empties s for reuse. It releases a large buffer whose last use left it mostly empty,
// so that one unusual tick, such as the first tick of a large world, does not hold memory
// forever.
func Reset[T any](s []T) []T {
	if cap(s) > keep && len(s) < cap(s)/8 {
		return nil
	}
	return s[:0]
}

// Extend appends zero values to a slice until it has at least n items.
func Extend[S ~[]T, T any](s *S, n int) {
	if more := n - len(*s); more > 0 {
		*s = append(*s, make(S, more)...)
	}
}
