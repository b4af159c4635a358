package paths

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// outsideCells is how far beyond a lattice's bounds Path follows the lattice to an end that lies out there.
const outsideCells = 1024

// Path returns the corners of a short way over the terrain, of which the last is to, or nil if there is no way. The
// way keeps a radius from walls, except next to an end that is nearer to one. It may lead into and out of a collider
// that holds one of its ends.
func (f *Finder) Path(from, to space.Point, radius float64) ([]space.Point, error) {
	if !from.Finite() || !to.Finite() {
		return nil, errors.New("the ends of a path must be finite")
	}
	if !(radius >= 0 && radius <= math.MaxFloat32) {
		return nil, fmt.Errorf("the radius of a path must be finite and at least 0, not %v", radius)
	}
	b := newBody(space.Outline{Radius: radius}, meetsAll, skin)
	way, found := f.appendWay(append(f.way[:0], from), &b, to)
	if f.way = way; !found {
		return nil, nil
	}
	return slices.Clone(f.terrain.straighten(&b, way)[1:]), nil
}

// appendWay continues a way to a point, node by node.
func (f *Finder) appendWay(way []space.Point, b *body, to space.Point) (longer []space.Point, found bool) {
	from := way[len(way)-1]
	if f.terrain.clear(b, from, to) {
		return append(way, to), true
	}
	l := f.latticeFor(*b)
	if !l.reaches(from, to) {
		halfway, found := l.halfway(b, from, to)
		if found {
			way, found = f.appendWay(way, b, halfway)
		}
		if !found {
			return way, false
		}
		return f.appendWay(way, b, to)
	}
	outer := l.bounds.grown(outsideCells)
	first, last := outer.nearest(l.cellAt(from)), outer.nearest(l.cellAt(to))
	starts, _ := l.appendDoors(nil, b, from, l.nodeIn(first))
	ends, _ := l.appendDoors(nil, b, to, l.nodeIn(last))
	distances := f.pool.newField(l, ends, l.windowAround(last).including(first).including(last), first)
	defer f.pool.free(distances)

	var at spot
	least := math.Inf(1)
	for _, start := range starts {
		if s := distances.spotAt(start.cell); distances.find(s) {
			if length := float64(s.distance())/straightStep + l.placeOf(start).Minus(from).Length()/l.side; length < least {
				at, least = s, length
			}
		}
	}
	if at.page == nil {
		return way, false
	}
	for wasRough := true; ; at = at.next() {
		n := at.node()
		way = l.appendStep(way, b, l.placeOf(n), wasRough || n.isRough())
		if wasRough = n.isRough(); at.distance() == 0 {
			return l.appendStep(way, b, to, true), true
		}
	}
}

// appendStep continues a way to a point in a nearby cell, by a bend if the step may need one and does.
func (l *lattice) appendStep(way []space.Point, b *body, to space.Point, mayBend bool) []space.Point {
	if from := way[len(way)-1]; mayBend {
		ground := l.terrain.patch(b, space.BoxBetween(from, to))
		if bend, found := ground.via(from, to); found && bend != to {
			way = append(way, bend)
		}
	}
	return append(way, to)
}

// straighten removes the points of a way that a body can cut short, in place.
func (t *terrain) straighten(b *body, way []space.Point) []space.Point {
	kept := 1
	for at := 0; at < len(way)-1; kept++ {
		at += 1 + t.farthestClear(b, way[at], way[at+1:])
		way[kept] = way[at]
	}
	return way[:kept]
}

// farthestClear returns the index of a point far along a way that a body can go straight to, or else 0.
func (t *terrain) farthestClear(b *body, from space.Point, way []space.Point) int {
	good, bad := 0, 1
	for ; bad < len(way) && t.clear(b, from, way[bad]); bad = max(min(2*bad+1, len(way)-1), bad+1) {
		good = bad
	}
	for bad < len(way) && bad-good > 1 {
		if middle := (good + bad) / 2; t.clear(b, from, way[middle]) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good
}

// windowAround returns the cells that a field for a goal in one cell may cover. That bounds the field's memory.
func (l *lattice) windowAround(goal cell) area {
	goal = l.bounds.nearest(goal)
	window := area{goal, goal}.grown(int32(l.reach + detourCells))
	return area{l.bounds.nearest(window.min), l.bounds.nearest(window.max)}
}

// reaches reports whether one field can lead from one point to another. All points in and around a map are that near.
func (l *lattice) reaches(from, to space.Point) bool {
	return cellsApart(l.bounds.nearest(l.cellAt(from)), l.bounds.nearest(l.cellAt(to))) <= l.reach
}

// halfway returns a point near the middle of a straight line at which a body fits. A way that is too long for one
// field goes through this point.
func (l *lattice) halfway(b *body, from, to space.Point) (p space.Point, found bool) {
	for _, sixteenths := range [...]float64{8, 7, 9, 6, 10, 5, 11, 4, 12} {
		p = from.Plus(to.Minus(from).Times(sixteenths / 16))
		if ground := l.around(b, p, 0); p != from && p != to && ground.fits(p) {
			return p, true
		}
	}
	return p, false
}
