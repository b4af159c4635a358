package visibility_test

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// The oracle for walls tests a segment against every tile. It counts in whole units, so that it never rounds.
const unitsPerTile = 1024

type unitPoint struct{ x, y int64 }

// isInLine reports whether no wall stands between two points, whose coordinates must be whole units.
func isInLine(walls *space.Walls, a, b space.Point) bool {
	froms, aInWall := endsOf(walls, a)
	tos, bInWall := endsOf(walls, b)
	if aInWall && bInWall && math.Floor(a.X) == math.Floor(b.X) && math.Floor(a.Y) == math.Floor(b.Y) {
		return true
	}
	return slices.ContainsFunc(froms, func(from unitPoint) bool {
		return slices.ContainsFunc(tos, func(to unitPoint) bool { return !touchesAWall(walls, from, to) })
	})
}

// endsOf returns the ends of the lines of sight of a point. Each is at least a unit inside an open tile.
func endsOf(walls *space.Walls, p space.Point) (ends []unitPoint, inWall bool) {
	into := func(x, y int, at unitPoint) unitPoint {
		left, bottom := int64(x)*unitsPerTile, int64(y)*unitsPerTile
		return unitPoint{min(max(at.x, left+1), left+unitsPerTile-1), min(max(at.y, bottom+1), bottom+unitsPerTile-1)}
	}
	x, y := int(math.Floor(p.X)), int(math.Floor(p.Y))
	for _, tileY := range []int{y, int(math.Ceil(p.Y)) - 1} {
		for _, tileX := range []int{x, int(math.Ceil(p.X)) - 1} {
			if !walls.Solid(tileX, tileY) {
				return []unitPoint{into(tileX, tileY, unitPoint{int64(p.X * unitsPerTile), int64(p.Y * unitsPerTile)})}, false
			}
		}
	}
	centre := unitPoint{int64(x)*unitsPerTile + unitsPerTile/2, int64(y)*unitsPerTile + unitsPerTile/2}
	for _, next := range [][2]int{{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}} {
		if !walls.Solid(next[0], next[1]) {
			ends = append(ends, into(next[0], next[1], centre))
		}
	}
	return ends, true
}

// touchesAWall looks for a solid tile in the segment's bounding box whose corners are not all on one side of it.
func touchesAWall(walls *space.Walls, a, b unitPoint) bool {
	tile := func(units int64) int64 { return int64(math.Floor(float64(units) / unitsPerTile)) }
	side := func(x, y int64) int64 { return (b.x-a.x)*(y*unitsPerTile-a.y) - (b.y-a.y)*(x*unitsPerTile-a.x) }
	for y := tile(min(a.y, b.y)); y <= tile(max(a.y, b.y)); y++ {
		for x := tile(min(a.x, b.x)); x <= tile(max(a.x, b.x)); x++ {
			if !walls.Solid(int(x), int(y)) {
				continue
			}
			sides := []int64{side(x, y), side(x+1, y), side(x, y+1), side(x+1, y+1)}
			if slices.Min(sides) <= 0 && slices.Max(sides) >= 0 {
				return true
			}
		}
	}
	return false
}
