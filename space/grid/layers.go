package grid

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Layers is a Grid in which points can be added and replaced after Build, at a cost that does not depend on how
// many points the grid has. Later points go into further grids, each less than half the size of the previous
// grid, so n later points take at most log n grids.
type Layers struct {
	// Base holds the first points. Fill it after Reset, and build it before a query.
	Base Grid

	later   []Point // in the order of Put
	latest  []int32 // by entity index: the entity's last position in later; stale for other entities
	layers  []layer // the layers between len and cap keep their memory for reuse
	indexed int     // how many points in later have been put in a layer

	first    []int32 // by entity index: the entity's position among the points of Base; stale for other entities
	hasFirst bool    // first has been filled since Reset
}

// A layer is a grid of one range of Layers.later. The Entity field of each of its points holds the point's
// position in later, not an entity.
type layer struct {
	grid  Grid
	first int
}

// Reset empties the index and keeps its memory.
func (l *Layers) Reset() {
	l.Base.Reset()
	l.later, l.layers, l.indexed, l.hasFirst = l.later[:0], l.layers[:0], 0, false
}

// Put adds or replaces an entity's point. Call Flush before the next query.
func (l *Layers) Put(p Point) {
	l.latest = setAt(l.latest, p.Entity, len(l.later))
	l.later = append(l.later, p)
}

// Flush builds a layer for the points that Put has added. Existing layers that are not much larger are merged
// into the new layer.
func (l *Layers) Flush() {
	first, end, kept := l.indexed, len(l.later), len(l.layers)
	if first == end {
		return
	}
	for ; kept > 0 && first-l.layers[kept-1].first <= 2*(end-first); kept-- {
		first = l.layers[kept-1].first
	}
	l.layers, l.indexed = slices.Grow(l.layers[:kept], 1)[:kept+1], end
	top := &l.layers[kept]
	top.first = first
	top.grid.Reset()
	for place := first; place < end; place++ {
		if p := l.later[place]; l.placeOf(p.Entity) == place {
			top.grid.Add(Point{ecs.Entity(place), p.X, p.Y, p.Z})
		}
	}
	top.grid.Build(0)
}

// placeOf returns where in later the entity's current point is, or -1.
func (l *Layers) placeOf(e ecs.Entity) int {
	if index := int(e.Index()); index < len(l.latest) {
		if place := int(l.latest[index]); place < len(l.later) && l.later[place].Entity == e {
			return place
		}
	}
	return -1
}

// Find returns an entity's current point. It needs neither Build nor Flush, and must not run beside another query.
func (l *Layers) Find(e ecs.Entity) (p Point, found bool) {
	if place := l.placeOf(e); place >= 0 {
		p = l.later[place]
		return p, finite(p.X, p.Y, p.Z)
	}
	if !l.hasFirst {
		for i := range l.Base.added {
			l.first = setAt(l.first, l.Base.added[i].Entity, i)
		}
		l.hasFirst = true
	}
	if index := int(e.Index()); index < len(l.first) && int(l.first[index]) < len(l.Base.added) {
		p = l.Base.added[l.first[index]]
	}
	return p, p.Entity == e
}

// setAt stores a position in a list by entity index.
func setAt(list []int32, e ecs.Entity, position int) []int32 {
	index := int(e.Index())
	if index >= len(list) {
		list = slices.Grow(list, index+1-len(list))[:index+1]
	}
	list[index] = int32(position)
	return list
}

// AppendWithin is Grid.AppendWithin over each entity's current point.
func (l *Layers) AppendWithin(dst []Hit, x, y, z, radius float32) []Hit {
	kept := len(dst)
	dst = l.Base.AppendWithin(dst, x, y, z, radius)
	if len(l.later) == 0 {
		return dst
	}
	kept += len(slices.DeleteFunc(dst[kept:], func(hit Hit) bool { return l.placeOf(hit.Entity) >= 0 }))
	for i := range l.layers {
		dst = l.layers[i].grid.AppendWithin(dst[:kept], x, y, z, radius)
		for _, hit := range dst[kept:] {
			if e, current := l.entityAt(hit.Entity); current {
				dst[kept] = Hit{e, hit.Distance2}
				kept++
			}
		}
	}
	return dst[:kept]
}

// entityAt returns the entity that a point of a layer stands for, and whether that is still the entity's point.
func (l *Layers) entityAt(place ecs.Entity) (e ecs.Entity, current bool) {
	e = l.later[place].Entity
	return e, l.placeOf(e) == int(place)
}

// Around is Grid.Around over each entity's current point.
func (l *Layers) Around(ball *Ball, visit func(Hit)) (examined int) {
	examined = l.Base.Around(ball, func(hit Hit) {
		if l.placeOf(hit.Entity) < 0 {
			visit(hit)
		}
	})
	for i := range l.layers {
		examined += l.layers[i].grid.Around(ball, func(hit Hit) {
			if e, current := l.entityAt(hit.Entity); current {
				visit(Hit{e, hit.Distance2})
			}
		})
	}
	return examined
}

// Along is Grid.Along over each entity's current point.
func (l *Layers) Along(ray *Ray, radius float64, visit func(ecs.Entity)) (examined int) {
	examined = l.Base.Along(ray, radius, func(e ecs.Entity) {
		if l.placeOf(e) < 0 {
			visit(e)
		}
	})
	for i := range l.layers {
		examined += l.layers[i].grid.Along(ray, radius, func(place ecs.Entity) {
			if e, current := l.entityAt(place); current {
				visit(e)
			}
		})
	}
	return examined
}
