package ecs

// A tick visits every table that it has a query for. Where there are thousands of small ones,
// it is quick only if what it reads of them lies side by side, in the order of the visit.

// firstRows is the capacity that a column starts with.
const firstRows = 4

// maxSlabRows bounds a slab. They start small and double, so a world with few tables wastes little.
const maxSlabRows = 256 * firstRows

// A slab hands out the first arrays of one component's columns from larger arrays.
type slab struct {
	column
	used int
}

// furnish gives a column that has no array yet its first, if that many rows are enough.
func (s *slab) furnish(c *column, needed int) bool {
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

// An arena hands out tables, or their columns, from larger arrays.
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
