package space

import (
	"math"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// Moment is a time that questions are asked about. The zero Moment is the present.
//
// A question about the past joins two searches. The objects of the player in Filter.SeenBy and the walls come from
// the present, and all other objects from a History. Filters always look at the present components.
type Moment struct {
	history *History // nil for the present
	tick    uint64
	behind  float64 // by what fraction of a tick the moment lies before the end of tick
}

// An interval indexes the ways that a frame's entities have taken from the tick before.
type interval struct {
	starts            []components.Position // by row
	places, obstacles sweeps
	foundStarts       sync.Once
}

// sweeps is an index of boxes, each of which covers the whole way of one entity.
type sweeps struct {
	Boxes
	rows  []int32 // by the number of a box
	built sync.Once
}

func (v *interval) forget() {
	v.foundStarts, v.places.built, v.obstacles.built = sync.Once{}, sync.Once{}, sync.Once{}
}

// sweep returns the moment's frame and the index of its positions, or else of its colliders.
func (m Moment) sweep(ofColliders bool) (*frame, *sweeps) {
	h, f := m.history, m.history.frame(m.tick)
	s, rows := &f.way.places, len(f.entities)
	if ofColliders {
		s, rows = &f.way.obstacles, len(f.colliders)
	}
	s.built.Do(func() {
		f.way.foundStarts.Do(func() { h.findStarts(m.tick) })
		s.Reset()
		s.rows = s.rows[:0]
		for row := range rows {
			start, end := f.way.starts[row], f.positions[row]
			box := BoxBetween(h.plane.Project(start), h.plane.Project(end))
			if !box.Min.Finite() || !box.Max.Finite() || ofColliders && f.colliders[row].Response == components.Pass {
				continue
			}
			if ofColliders {
				box = box.Grown(OutlineOf(&f.colliders[row]).Extent())
			}
			s.Add(box)
			s.rows = append(s.rows, int32(row))
		}
		s.Build()
	})
	return f, s
}

func (m Moment) position(f *frame, row int32) components.Position {
	lerp := func(a, b float32) float32 { return float32(float64(b) - float64((float64(b)-float64(a))*m.behind)) }
	a, b := f.way.starts[row], f.positions[row]
	return components.Position{X: lerp(a.X, b.X), Y: lerp(a.Y, b.Y), Z: lerp(a.Z, b.Z)}
}

// split returns the two parts of a filter: for the objects of the player who has seen, and for all others.
func (m Moment) split(filter Filter) (own, others Filter) {
	filter.owners = &m.history.builtins.Owner
	own, others = filter, filter
	own.wantsOwn = true
	return own, others
}

// around visits the past positions within radius of a place. The visitor returns the square of the greatest
// distance that is still of interest.
func (m Moment) around(p *Places, at components.Position, radius float32, filter *Filter, visit func(grid.Hit) float32) {
	f, s := m.sweep(false)
	limit := radius * radius
	work := s.around(m.history.plane.Project(at), radius, &limit, func(number int) {
		row := s.rows[number]
		e, was := f.entities[row], m.position(f, row)
		x, y, z := was.X-at.X, was.Y-at.Y, was.Z-at.Z
		isFinite := !math.IsNaN(float64(x*0 + y*0 + z*0))
		if d2 := float32(x*x) + float32(y*y) + float32(z*z); isFinite && d2 <= limit && filter.admits(p.world, e, p.position) {
			limit = visit(grid.Hit{Entity: e, Distance2: d2})
		}
	})
	p.addWork(work)
}

// AppendNear is Places.AppendNear at the moment. The argument now has the present positions.
func (m Moment) AppendNear(now *Places, dst []ecs.Entity, at components.Position, radius float32, filter Filter) []ecs.Entity {
	if m.history == nil {
		return now.AppendNear(dst, at, radius, filter)
	}
	own, others := m.split(filter)
	var few [64]grid.Hit
	hits := now.appendWithin(few[:0], at, radius, &own)
	m.around(now, at, radius, &others, func(hit grid.Hit) float32 {
		hits = append(hits, hit)
		return radius * radius
	})
	return appendInOrder(dst, hits)
}

// Nearest is Places.Nearest at the moment. The argument now has the present positions.
func (m Moment) Nearest(now *Places, at components.Position, radius float32, filter Filter) ecs.Entity {
	if m.history == nil {
		return now.Nearest(at, radius, filter)
	}
	own, others := m.split(filter)
	var best grid.Hit
	now.resetWork()
	m.around(now, at, radius, &others, func(hit grid.Hit) float32 {
		if best.Entity == ecs.None || compareHits(hit, best) < 0 {
			best = hit
		}
		return best.Distance2
	})
	return now.findNearer(best, at, radius, &own).Entity
}

// Raycast is Obstacles.Raycast at the moment. The argument now has the present walls and colliders. A ray meets a
// past collider in the shape that it had, unless the collider has been removed or lets everything pass by now.
func (m Moment) Raycast(now *Obstacles, from, direction Point, distance float64, filter Filter) (hit Hit, found bool) {
	if m.history == nil {
		return now.Raycast(from, direction, distance, filter)
	}
	var c cast
	if !c.begin(now, from, direction, distance) {
		return hit, false
	}
	own, others := m.split(filter)
	f, s := m.sweep(true)
	c.work += s.Along(&c.ray, 0, func(number int) {
		row := s.rows[number]
		if collider := m.history.builtins.Collider.Peek(f.entities[row]); collider != nil && collider.Response != components.Pass {
			shape := newObstacle(f.entities[row], m.history.plane.Project(m.position(f, row)), &f.colliders[row])
			c.try(&shape, &others)
		}
	})
	c.tryPresent(&own)
	return c.finish()
}
