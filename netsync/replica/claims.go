package replica

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
)

// The largest parts of an id.
const (
	maxIndex      = 1<<24 - 1
	maxGeneration = 1<<29 - 1
)

// claims says which entity indexes the feeds hold. It finds two entities with one
// index before the world changes; the world would object only halfway through a commit.
type claims []bool

// settle takes in the news of a frame.
func (c *claims) settle(closed, open []*feed) error {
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

func (c *claims) take(index uint32) (wasFree bool) {
	if more := int(index) + 1 - len(*c); more > 0 {
		*c = append(*c, make([]bool, more)...)
	}
	wasFree, (*c)[index] = !(*c)[index], true
	return wasFree
}
