package modscript

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// A scan stands in for Config.Visible. It remembers its latest list for the step.
type scan struct {
	queries map[*ecs.Component]*ecs.Query
	step    uint64
	with    *ecs.Component
	ids     []ecs.Entity
}

func (h *Half) scanVisible(with *ecs.Component) []ecs.Entity {
	s := &h.scan
	if s.queries == nil {
		s.queries = map[*ecs.Component]*ecs.Query{}
	} else if s.step == h.steps && s.with == with {
		return s.ids
	}
	if s.queries[with] == nil {
		var filter ecs.Filter
		if with != nil {
			filter.With = []*ecs.Component{with}
		}
		s.queries[with] = h.config.World.Query(filter)
	}
	s.step, s.with, s.ids = h.steps, with, s.queries[with].AppendEntities(s.ids[:0])
	if sees := h.config.Sees; sees != nil {
		s.ids = slices.DeleteFunc(s.ids, func(e ecs.Entity) bool { return !sees(e) })
	}
	slices.Sort(s.ids)
	return s.ids
}
