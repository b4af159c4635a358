package backend

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

// A list finds the entities with one component. The world is scanned at most once a
// tick for all scripts, so that a turn takes time only for what its player sees.
type list struct {
	query *ecs.Query

	common []ecs.Entity // sorted
	tick   uint64       // in which common was found

	seen []ecs.Entity // sorted
	turn uint64       // for which seen was found
}

// visible returns, in order of id, what the player whose turn it is sees with a
// component, or with any if that is nil.
func (h *Host) visible(v *visibility.View, with *ecs.Component) []ecs.Entity {
	l, world, views := h.list(with), h.room.World(), h.room.Views()
	if l.turn == h.turns {
		return l.seen
	}
	if tick := h.room.Now().Number; l.tick != tick {
		l.tick = tick
		l.common = slices.DeleteFunc(l.query.AppendEntities(l.common[:0]), func(e ecs.Entity) bool { return !views.Common(e) })
		slices.Sort(l.common)
	}
	l.turn, l.seen = h.turns, l.seen[:0]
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

func (h *Host) list(with *ecs.Component) *list {
	world := h.room.World()
	if h.schemaVersion != world.SchemaVersion() {
		h.schemaVersion = world.SchemaVersion()
		clear(h.lists)
	}
	if h.lists[with] == nil {
		filter := ecs.Filter{With: []*ecs.Component{h.room.Builtins().Net.Component()}}
		if with != nil {
			filter.With = append(filter.With, with)
		}
		h.lists[with] = &list{query: world.Query(filter)}
	}
	return h.lists[with]
}
