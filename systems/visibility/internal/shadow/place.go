package shadow

import (
	"math"

	"github.com/tickwire/tickwire/space"
)

// inset is how far a line of sight ends from the edge of a tile, at least. So a line that runs along a wall's face,
// or ends on it, does not touch the wall.
const inset = 1.0 / 1024

// A Place is where an eye or an object is, as far as walls are concerned. In the open, and on the face of a wall,
// lines of sight end at the point itself. Inside a solid tile they end at the middle of each side that borders on
// an open tile. So a torch in a wall is seen from all of the room, and a door from both rooms.
type Place struct {
	point  space.Point // in a solid tile, the tile's centre
	inWall bool
	open   uint8 // in a solid tile, a bit for each of the sides that is open
}

// sides lead from a tile to its neighbours.
var sides = [4]space.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

// Locate returns the place of a point. A point that is not finite neither sees nor is seen.
func (o *Obstacles) Locate(p space.Point) Place {
	if p.X*0+p.Y*0 != 0 { // Zero times a NaN or an infinity is NaN.
		return Place{point: space.Point{X: math.NaN()}, inWall: true}
	}
	x, y := math.Floor(p.X), math.Floor(p.Y)
	for tileY := y; ; tileY-- { // A point on an edge touches the tile before it too.
		for tileX := x; ; tileX-- {
			if !o.isSolid(tileX, tileY) {
				return Place{point: space.Point{X: intoTile(p.X, tileX), Y: intoTile(p.Y, tileY)}}
			}
			if tileX != p.X {
				break
			}
		}
		if tileY != p.Y {
			break
		}
	}
	place := Place{point: space.Point{X: x + 0.5, Y: y + 0.5}, inWall: true}
	for i, side := range sides {
		if !o.isSolid(x+side.X, y+side.Y) {
			place.open |= 1 << i
		}
	}
	return place
}

func intoTile(coordinate, tile float64) float64 {
	return min(max(coordinate, tile+inset), tile+1-inset)
}

// appendEnds appends the points at which the lines of sight from and to the place end.
func (p *Place) appendEnds(dst []space.Point) []space.Point {
	if !p.inWall {
		return append(dst, p.point)
	}
	const out = 0.5 + inset
	for i := range sides {
		if p.open>>i&1 != 0 { // The products are exact, so it does not matter whether they are fused with the sums.
			dst = append(dst, space.Point{X: p.point.X + out*sides[i].X, Y: p.point.Y + out*sides[i].Y})
		}
	}
	return dst
}
