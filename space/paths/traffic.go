package paths

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

const (
	heldUp    = 0.5  // the share of its speed below which a seeker counts as held up by what it has run into
	shuffling = 0.45 // the share of its speed at which a waiting seeker makes room; it still counts as held up
	nearTouch = 0.02 // the gap up to which two seekers count as touching, as a share of their size
)

// A walker is a solid seeker that is on its way round something, or is held up.
type walker struct {
	member
	body
	goal, heading space.Point
	isStraight    bool // it heads for the goal itself
	wasHeldUp     bool
}

// traffic lets seekers take turns and pass each other. If all pressed on, a few that meet before a door would lock
// in an arch for ever, and so would two that meet head-on.
type traffic struct {
	walkers []walker
	index   space.Boxes
	hits    []grid.Hit
}

// giveWay lets each walker that is held up react to the others. It then drops the walkers.
func (t *traffic) giveWay(plane space.Plane, delta float64) {
	if slices.ContainsFunc(t.walkers, func(w walker) bool { return w.wasHeldUp }) {
		t.index.Reset()
		for i := range t.walkers {
			t.index.Add(t.walkers[i].box())
		}
		t.index.Build()
		for i := range t.walkers {
			if w := &t.walkers[i]; w.wasHeldUp {
				t.react(w, plane, delta)
			}
		}
	}
	clear(t.walkers)
	t.walkers = t.walkers[:0]
}

func (w *walker) box() space.Box {
	return space.BoxAround(w.at, w.outline.Extent().Times(1+2*nearTouch))
}

// react lets a walker that is held up step to its right if it has met another head-on, and wait if it is on its way
// round something behind one with a lower id.
func (t *traffic) react(w *walker, plane space.Plane, delta float64) {
	// A step aside is no longer than the walker is wide, so that a fast one does not fly off its way.
	sidestep, mustWait := min(float64(w.speed), 2*w.outline.Extent().X/delta), false
	t.hits = t.index.AppendOverlapping(t.hits[:0], w.box())
	for _, hit := range t.hits {
		other := &t.walkers[hit.Entity]
		isOncoming := other.goal != w.goal && other.wasHeldUp && w.heading.Dot(other.heading) < 0
		goesFirst := other.solid < w.solid && !w.isStraight && !other.isStraight
		if !isOncoming && !goesFirst || !w.runsInto(other) {
			continue
		}
		if isOncoming && w.mustPass(other) {
			w.setVelocity(plane, space.Point{X: w.heading.Y, Y: -w.heading.X}.Times(sidestep/w.heading.Length()))
			return
		}
		mustWait = mustWait || goesFirst
	}
	if mustWait {
		w.setVelocity(plane, w.shuffle().Times(shuffling*sidestep))
	}
}

// shuffle returns a direction in which a waiting walker makes room. It differs from place to place, because a crowd
// that only stood still, or always stepped the same way, could repeat the same few moves for ever.
func (w *walker) shuffle() space.Point {
	way := space.Scatter(space.Mix(math.Float64bits(w.at.X), uint64(w.solid)), math.Float64bits(w.at.Y))
	if way.Dot(w.heading) > 0 {
		return way.Times(-1)
	}
	return way
}

// runsInto reports whether a walker touches another and heads into it.
func (w *walker) runsInto(other *walker) bool {
	if !w.meets(other.masks) {
		return false
	}
	both := w.outline.Plus(other.outline)
	gap, towardsOther := both.Gap(other.at.Minus(w.at))
	return gap <= nearTouch*both.Extent().X && w.heading.Dot(towardsOther) > 0
}

// mustPass reports whether a walker's goal lies clear of another walker. Two that seek each other stay face to face.
func (w *walker) mustPass(other *walker) bool {
	gap, _ := w.outline.Plus(other.outline).Gap(w.goal.Minus(other.at))
	return gap > 0
}
