package backend

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/visibility"
)

// visibleLists lists the entities that each player sees, with a cached list for each component.
type visibleLists struct {
	room          *systems.Room
	lists         map[*ecs.Component]*list
	schemaVersion uint64 // the world's schema version when the lists were made
}

// A list caches the visible entities that have a given component. The world is scanned at most once a tick for
// all scripts together, so that the cost of a script's turn depends only on what its player sees.
type list struct {
	query *ecs.Query

	common []ecs.Entity // the entities that every player sees unless their store is hidden, sorted
	tick   uint64       // the tick in which common was found

	seen []ecs.Entity // the entities that the current turn's player sees, sorted
	turn uint64       // the turn for which seen was found
}

// of returns the entities in the view v that have the component with, in order of id. If with is nil, it returns
// all entities in the view. The result is cached until the turn ends.
func (vl *visibleLists) of(v *visibility.View, with *ecs.Component, turn uint64) []ecs.Entity {
	l, world, views := vl.list(with), vl.room.World(), vl.room.Views()
	if l.turn == turn {
		return l.seen
	}
	if tick := vl.room.Now().Number; l.tick != tick {
		l.tick = tick
		l.common = slices.DeleteFunc(l.query.AppendEntities(l.common[:0]), func(e ecs.Entity) bool { return !views.Common(e) })
		slices.Sort(l.common)
	}
	l.turn, l.seen = turn, l.seen[:0]
	for _, e := range l.common {
		if v.Sees(e) {
			l.seen = append(l.seen, e)
		}
	}
	common := len(l.seen)
	for _, entry := range v.Personal() {
		if e := entry.Entity; world.Alive(e) && !views.Common(e) && (with == nil || world.Has(e, with)) {
			l.seen = append(l.seen, e)
		}
	}
	if len(l.seen) > common {
		slices.Sort(l.seen)
	}
	return l.seen
}

func (vl *visibleLists) list(with *ecs.Component) *list {
	world := vl.room.World()
	if vl.lists == nil || vl.schemaVersion != world.SchemaVersion() {
		vl.schemaVersion, vl.lists = world.SchemaVersion(), map[*ecs.Component]*list{}
	}
	if vl.lists[with] == nil {
		filter := ecs.Filter{With: []*ecs.Component{vl.room.Builtins().Net.Component()}}
		if with != nil {
			filter.With = append(filter.With, with)
		}
		vl.lists[with] = &list{query: world.Query(filter)}
	}
	return vl.lists[with]
}
