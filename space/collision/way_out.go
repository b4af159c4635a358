package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// maxDetours is how many places a search for the way out tries in all directions, which is enough for a body
// some 30 tiles deep in rock. After that it goes on only along the axes.
const maxDetours = 5000

// wayOut returns the nearest place at which a body is clear of the tiles and the immovable colliders. It tries
// places in the order of their distance, and each wall that it finds suggests the places just outside that wall.
// That is exact among boxes. Where a curve meets another surface, the place may lie a little beside the nearest.
func (s *scene) wayOut(b *body) point {
	farthestFirst := func(p, q point) int {
		u, v := p.Minus(b.start), q.Minus(b.start)
		return cmp.Or(cmp.Compare(v.Dot(v), u.Dot(u)), cmp.Compare(p.Y, q.Y), cmp.Compare(p.X, q.X))
	}
	places, seen := []point{b.start}, map[point]bool{b.start: true}
	for tried := 0; len(places) > 0; tried++ {
		place := places[len(places)-1]
		places = places[:len(places)-1]
		outline, centre, found := s.wallAt(b, place)
		if !found {
			return place
		}
		for i, exit := range exits(outline, centre, place) {
			exit = rounded(exit)
			leadsBack := i > 0 && exit.Minus(place).Dot(place.Minus(b.start)) < 0
			if !leadsBack && !seen[exit] && (tried < maxDetours || exit.X == b.start.X || exit.Y == b.start.Y) {
				seen[exit] = true
				at, _ := slices.BinarySearchFunc(places, exit, farthestFirst)
				places = slices.Insert(places, at, exit)
			}
		}
	}
	return b.start
}

// wallAt returns a wall that a body would overlap at some place. The outline is the sum of both. It prefers a tile that
// the body is deep in, because the exits of those coincide, which keeps the search small.
func (s *scene) wallAt(b *body, place point) (outline space.Outline, centre point, found bool) {
	const tilesCompared = 16
	box, deepest := space.BoxAround(place, b.reach()), -slackAt(place)
	if outline = b.outline.Plus(tileOutline); b.meetsTiles() {
		compared := 0
		for tile := range s.walls.SolidIn(box) {
			if gap, _ := outline.Gap(place.Minus(tile)); gap < deepest {
				centre, deepest, found = tile, gap, true
			}
			if compared++; found && compared >= tilesCompared {
				break
			}
		}
	}
	if found {
		return outline, centre, true
	}
	var lowest ecs.Entity
	for _, other := range s.near(b, box, fixed) {
		sum := b.outline.Plus(other.outline)
		if gap, _ := sum.Gap(place.Minus(other.start)); gap < deepest && (!found || other.entity < lowest) {
			outline, centre, found, lowest = sum, other.start, true, other.entity
		}
	}
	return outline, centre, found
}

// exits returns where a place inside an outline leaves it: by the shortest way, and in each direction along the axes.
func exits(o space.Outline, centre, place point) [5]point {
	offset := place.Minus(centre)
	gap, normal := o.Gap(offset)
	bulge := func(beyondFlat float64) float64 {
		beyondFlat = max(beyondFlat, 0)
		return math.Sqrt(max((o.Radius-beyondFlat)*(o.Radius+beyondFlat), 0))
	}
	x, y := o.Half.X+bulge(math.Abs(offset.Y)-o.Half.Y), o.Half.Y+bulge(math.Abs(offset.X)-o.Half.X)
	return [5]point{
		place.Minus(normal.Times(gap)),
		{X: centre.X - x, Y: place.Y}, {X: centre.X + x, Y: place.Y},
		{X: place.X, Y: centre.Y - y}, {X: place.X, Y: centre.Y + y},
	}
}
