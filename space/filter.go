package space

import "github.com/tickwire/tickwire/ecs"

// Filter narrows the entities that a question is about. The zero Filter selects all.
type Filter struct {
	ecs.Filter
	Ignore ecs.Entity // is left out; usually the one who asks
}

// admits reports whether an entity is alive, still has the component that it was indexed for, and is selected.
func (f *Filter) admits(world *ecs.World, e ecs.Entity, indexed *ecs.Component) bool {
	if e == f.Ignore || !world.Has(e, indexed) {
		return false
	}
	if f.Store == nil && len(f.With) == 0 && len(f.Without) == 0 {
		return true
	}
	table, _ := world.Locate(e)
	return f.Matches(table)
}
