package space

import "github.com/tickwire/tickwire/space/grid"

// Including returns the smallest box that holds b and a point.
func (b Box) Including(p Point) Box {
	return Box{Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}, Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}}
}

// EachPair calls visit for each box of x and box of other that overlap, in no particular order. If other is x, it
// visits each two different boxes once.
func (x *Boxes) EachPair(other *Boxes, visit func(mine, theirs int)) {
	var hits []grid.Hit
	for i, box := range x.boxes {
		hits = other.AppendOverlapping(hits[:0], box)
		for _, hit := range hits {
			if other != x || int(hit.Entity) < i {
				visit(i, int(hit.Entity))
			}
		}
	}
}
