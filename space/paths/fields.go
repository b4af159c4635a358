package paths

import "slices"

// maxKeptPages limits the fields that are kept for the next tick to about 64 MiB.
const maxKeptPages = 56_000

type fieldKey struct {
	lattice *lattice
	goal    cell
}

// A fieldCache keeps the fields that this tick or the last has used.
type fieldCache struct {
	pool         *pool
	used, unused map[fieldKey]*field
}

// get returns the field of a goal. It may free an earlier field for the same cell.
func (c *fieldCache) get(l *lattice, doors []node, goal, focus cell) *field {
	key := fieldKey{l, goal}
	f := c.used[key]
	if f == nil {
		f = c.unused[key]
		delete(c.unused, key)
	}
	if f != nil && !slices.Equal(f.doors, doors) {
		c.pool.free(f)
		f = nil
	}
	if f == nil {
		f = c.pool.newField(l, doors, l.windowAround(goal), focus)
	}
	c.used[key] = f
	return f
}

// release says that a goal has finished with its field, which is freed at once if the cache is full.
func (c *fieldCache) release(l *lattice, goal cell) {
	if key := (fieldKey{l, goal}); c.pool.pagesInUse > maxKeptPages {
		c.pool.free(c.used[key])
		delete(c.used, key)
	}
}

// endTick frees the fields that the tick has not used.
func (c *fieldCache) endTick() {
	for _, f := range c.unused {
		c.pool.free(f)
	}
	clear(c.unused)
	c.used, c.unused = c.unused, c.used
}
