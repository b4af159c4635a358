package paths

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

const (
	heldUp    = 0.5  // the share of its speed below which a seeker counts as held up by what it has run into
	nearTouch = 0.02 // the gap up to which two seekers count as touching, as a share of their size
)

// A walker is a solid seeker that is on its way round something.
type walker struct {
	member
	body
	heading   space.Point
	wasHeldUp bool
}

// traffic lets seekers take turns. If all pressed on, a few that meet before a door would lock in an arch for ever.
type traffic struct {
	walkers []walker
	index   space.Boxes
	hits    []grid.Hit
}

// giveWay stops each walker that is held up, and that heads into a walker with a lower id. It then drops the walkers.
func (t *traffic) giveWay(plane space.Plane) {
	if slices.ContainsFunc(t.walkers, func(w walker) bool { return w.wasHeldUp }) {
		t.index.Reset()
		for i := range t.walkers {
			t.index.Add(t.walkers[i].box())
		}
		t.index.Build()
		for i := range t.walkers {
			if w := &t.walkers[i]; w.wasHeldUp && t.mustWait(w) {
				*w.velocity = components.Velocity(plane.Place(space.Point{}, components.Position(*w.velocity)))
			}
		}
	}
	clear(t.walkers)
	t.walkers = t.walkers[:0]
}

func (w *walker) box() space.Box {
	return space.BoxAround(w.at, w.outline.Extent().Times(1+2*nearTouch))
}

func (t *traffic) mustWait(w *walker) bool {
	t.hits = t.index.AppendOverlapping(t.hits[:0], w.box())
	for _, hit := range t.hits {
		other := &t.walkers[hit.Entity]
		if other.solid >= w.solid || !w.meets(other.masks) {
			continue
		}
		both := w.outline.Plus(other.outline)
		gap, towardsOther := both.Gap(other.at.Minus(w.at))
		if gap <= nearTouch*both.Extent().X && w.heading.Dot(towardsOther) > 0 {
			return true
		}
	}
	return false
}
