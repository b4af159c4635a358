package replica

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/internal/wire"
)

// These are the largest index and generation that an id can hold.
const (
	maxIndex      = 1<<24 - 1
	maxGeneration = 1<<29 - 1
)

// usedIndexes says which entity indexes the feeds hold. It detects two entities with the same index
// before the world changes; the world itself would object only halfway through a commit.
type usedIndexes []bool

// update frees the indexes of the entities that a frame has removed, and takes those of the new
// entities.
func (c *usedIndexes) update(closed, open []*feed) error {
	for _, feeds := range [][]*feed{closed, open} {
		for _, f := range feeds {
			for _, m := range f.left {
				if !m.guest {
					(*c)[m.entity.Index()] = false
				}
			}
		}
	}
	for _, f := range open {
		for _, m := range f.roster[len(f.roster)-f.entered:] {
			if !m.guest && !c.take(m.entity.Index()) {
				return fmt.Errorf("%w: two entities have the index %d", wire.ErrMalformed, m.entity.Index())
			}
		}
	}
	return nil
}

func (c *usedIndexes) take(index uint32) (wasFree bool) {
	scratch.Extend(c, int(index)+1)
	wasFree, (*c)[index] = !(*c)[index], true
	return wasFree
}
