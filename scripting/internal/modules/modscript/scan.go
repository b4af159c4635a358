package modscript

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// A scan lists the visible entities by searching the world, and is used if Config.Visible is nil. It caches its
// latest list until the tick or frame ends.
type scan struct {
	world   *ecs.World
	sees    func(ecs.Entity) bool
	clock   *clock
	queries map[*ecs.Component]*ecs.Query

	step uint64
	with *ecs.Component
	ids  []ecs.Entity
}

func (s *scan) visible(with *ecs.Component) []ecs.Entity {
	if s.step == s.clock.step && s.with == with {
		return s.ids
	}
	if s.queries[with] == nil {
		var filter ecs.Filter
		if with != nil {
			filter.With = []*ecs.Component{with}
		}
		s.queries[with] = s.world.Query(filter)
	}
	s.step, s.with, s.ids = s.clock.step, with, s.queries[with].AppendEntities(s.ids[:0])
	if s.sees != nil {
		s.ids = slices.DeleteFunc(s.ids, func(e ecs.Entity) bool { return !s.sees(e) })
	}
	slices.Sort(s.ids)
	return s.ids
}
