package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// maxDetours is how many places a search for the way out tries in all directions, which is enough for a body
// some 20 tiles deep in rock. After that it goes on only along the axes.
const maxDetours = 2000

// wayOut returns the nearest place at which a body is clear of the tiles and the immovable colliders. It tries
// places in the order of their distance, and each wall that it finds suggests the places just outside that wall.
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
		for _, exit := range exits(outline, centre, place) {
			exit = rounded(exit)
			if !seen[exit] && (tried < maxDetours || exit.X == b.start.X || exit.Y == b.start.Y) {
				seen[exit] = true
				i, _ := slices.BinarySearchFunc(places, exit, farthestFirst)
				places = slices.Insert(places, i, exit)
			}
		}
	}
	return b.start
}

// wallAt returns a wall that a body would overlap at some place. The outline is the sum of both.
func (s *scene) wallAt(b *body, place point) (outline space.Outline, centre point, found bool) {
	overlaps := func(wall space.Outline, centre point) bool {
		gap, _ := b.outline.Plus(wall).Gap(place.Minus(centre))
		return gap <= -slackAt(place)
	}
	box := space.BoxAround(place, b.reach())
	if b.meetsTiles() { // Tiles come first, because their exits coincide, which keeps the search small.
		for centre := range s.walls.SolidIn(box) {
			if overlaps(tileOutline, centre) {
				return b.outline.Plus(tileOutline), centre, true
			}
		}
	}
	var first *body
	for _, other := range s.near(b, box, fixed) {
		if (first == nil || other.entity < first.entity) && overlaps(other.outline, other.start) {
			first = other
		}
	}
	if first != nil {
		return b.outline.Plus(first.outline), first.start, true
	}
	return outline, centre, false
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
