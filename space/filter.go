package space

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// Filter narrows the entities that a question is about. The zero Filter selects all.
type Filter struct {
	ecs.Filter
	Ignore ecs.Entity // is left out; usually the one who asks
	// SeenBy makes a room's question about the world as this player saw it, when it gave the running command or
	// this tick's input. None means the present, which is all that Places and Obstacles know.
	SeenBy ecs.Entity

	// If owners is set, the filter selects only the objects of SeenBy, or only the others.
	owners   *ecs.Map[components.Owner]
	wantsOwn bool
}

// admits reports whether an entity is alive, still has the component that it was indexed for, and is selected.
func (f *Filter) admits(world *ecs.World, e ecs.Entity, indexed *ecs.Component) bool {
	table, _ := world.Locate(e)
	if e == f.Ignore || table == nil || !table.Has(indexed) || f.owners != nil && f.isOwn(e) != f.wantsOwn {
		return false
	}
	return f.Store == nil && len(f.With) == 0 && len(f.Without) == 0 || f.Matches(table)
}

// keepAdmitted removes the hits that admits refuses. Most hits share a table, which it checks only once.
func (f *Filter) keepAdmitted(world *ecs.World, hits []grid.Hit, indexed *ecs.Component) []grid.Hit {
	var selected *ecs.Table
	kept := 0
	for _, hit := range hits {
		table, _ := world.Locate(hit.Entity)
		isKnown := table == selected && table != nil && hit.Entity != f.Ignore && f.owners == nil
		if isKnown || f.admits(world, hit.Entity, indexed) {
			selected, hits[kept] = table, hit
			kept++
		}
	}
	return hits[:kept]
}

func (f *Filter) isOwn(e ecs.Entity) bool {
	owner := f.owners.Peek(e)
	return e == f.SeenBy || owner != nil && owner.Player == f.SeenBy
}
