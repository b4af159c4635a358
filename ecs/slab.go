package ecs

// A tick visits every table that a query matches. With thousands of small tables, that is fast
// only if their data lies together in memory, in the order of the visit. The allocators in
// this file arrange that.

// firstRows is the capacity that a column starts with.
const firstRows = 4

// maxSlabRows is the largest size of a slab. Slabs start small and double, so a world with few
// tables wastes little memory.
const maxSlabRows = 256 * firstRows

// A slab allocates the initial arrays of one component's columns as pieces of a larger array.
type slab struct {
	column
	used int
}

// assign gives a column its initial array, and reports whether it did. It declines if the
// column has an array already, needs more than firstRows, or holds pointers or no data.
func (s *slab) assign(c *column, needed int) bool {
	if c.capacity > 0 || needed > firstRows || c.schema.pointers != nil || c.schema.size == 0 {
		return false
	}
	if s.schema != c.schema || s.used == s.capacity {
		s.used, s.capacity = 0, min(max(2*s.capacity, firstRows), maxSlabRows)
		s.adopt(c.schema, c.schema.allocate(s.capacity))
	}
	c.capacity = firstRows
	c.adopt(c.schema, s.at(s.used))
	s.used += firstRows
	return true
}

// An arena allocates small slices as pieces of a larger array.
type arena[T any] struct {
	rest []T
	size int // of the latest array
}

func (a *arena[T]) take(n int) []T {
	if n > len(a.rest) {
		a.size = max(min(2*a.size, maxSlabRows), n)
		a.rest = make([]T, a.size)
	}
	taken := a.rest[:n:n]
	a.rest = a.rest[n:]
	return taken
}
