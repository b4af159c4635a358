package replica

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// commitExact writes the values of the exact channels over the rounded ones. It writes all of them, since a
// rounded field is also written when only its neighbours have changed.
func (w *committer) commitExact(feeds []*feed) {
	for _, g := range feeds[len(feeds)-1].groups {
		if g.ExactOf == nil {
			continue
		}
		w.restoreRounded(g, feeds)
		for slot := range g.entities {
			w.store(g, slot)
		}
	}
}

// restoreRounded gives the entities that have left an exact channel their rounded values back.
func (w *committer) restoreRounded(exact *group, feeds []*feed) {
	left := slices.DeleteFunc(slices.Clone(exact.left), func(e ecs.Entity) bool { return !w.world.Alive(e) })
	if len(left) == 0 {
		return
	}
	slices.Sort(left)
	for _, f := range feeds {
		for _, g := range f.groups {
			for slot := 0; g.Channel == exact.ExactOf && slot < len(g.entities); slot++ {
				if _, hasLeft := slices.BinarySearch(left, g.entities[slot]); hasLeft {
					w.store(g, slot)
				}
			}
		}
	}
}
