package space

// A question often asks for something rare, such as the nearest hero among a thousand monsters. The grid would pass
// over most of the monsters, so such a question measures the distance to each hero instead.

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// A component is rare if at most maxRare entities have it, and at most maxRareTables tables.
const (
	maxRare       = 16
	maxRareTables = 32
)

// A rareSearch finds the entities that have a rare component.
type rareSearch struct {
	holders  []*ecs.Query // by the id of a component; nil until a filter names the component
	entities []ecs.Entity
}

// candidates returns the entities that have the first rare component of a list, and reports whether there is one.
func (r *rareSearch) candidates(world *ecs.World, with []*ecs.Component) ([]ecs.Entity, bool) {
	for _, c := range with {
		if more := c.ID() + 1 - len(r.holders); more > 0 {
			r.holders = append(r.holders, make([]*ecs.Query, more)...)
		}
		if r.holders[c.ID()] == nil {
			r.holders[c.ID()] = world.Query(ecs.Filter{With: []*ecs.Component{c}})
		}
		if q := r.holders[c.ID()]; q.NumTables() <= maxRareTables && q.Count() <= maxRare {
			r.entities = q.AppendEntities(r.entities[:0])
			return r.entities, true
		}
	}
	return nil, false
}

// appendRare appends the hits in a ball that a filter admits, if the filter asks for a rare component. It reports
// whether it has done so.
func (p *Places) appendRare(hits []grid.Hit, ball *grid.Ball, filter *Filter) ([]grid.Hit, bool) {
	if len(filter.With) == 0 || p.rare == nil || p.world.Frozen() || !ball.Valid() {
		return nil, false
	}
	entities, isRare := p.rare.candidates(p.world, filter.With)
	p.work += len(entities)
	for _, e := range entities {
		if point, found := p.points.Find(e); found {
			if d2, inside := ball.Measure(point); inside && filter.admits(p.world, e, p.position) {
				hits = append(hits, grid.Hit{Entity: e, Distance2: d2})
			}
		}
	}
	return hits, isRare
}
