package view

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// margin is how much farther out an object leaves sight than it enters, so that
// one that sways across the edge is not sent again and again.
const margin = 1.1

// cellsPerRadius sizes the grid: smaller cells hug a circle better, but a query visits more.
const cellsPerRadius = 3

// A sight is what a team, or a player without one, has within range.
type sight struct {
	eyes           []eye
	seen, previous []ecs.Entity
}

type eye struct {
	components.Position
	radius float32
}

// look brings every sight up to date with the objects that gather put on the grid.
func (v *Views) look() {
	var eyes, reach float64
	for table := range v.eyes.Tables() {
		whose := v.allegianceOf(table.Table)
		sights, positions := table.Columns()
		for row, s := range sights {
			if shared := sightOf(whose.of(row)); shared != nil && s.Radius >= 0 {
				shared.eyes = append(shared.eyes, eye{positions[row], s.Radius})
				eyes, reach = eyes+1, reach+float64(s.Radius)
			}
		}
	}
	v.grid.Build(float32(reach / max(eyes, 1) / cellsPerRadius))
	for _, t := range v.teams {
		v.scan(&t.sight)
	}
	for _, view := range v.views {
		v.scan(&view.sight)
	}
}

// sightOf says who looks through an object: its owner's side or, if it has no owner, its team.
func sightOf(owner *View, t *team) *sight {
	switch {
	case owner != nil && owner.team != nil:
		return &owner.team.sight
	case owner != nil:
		return &owner.sight
	case t != nil:
		return &t.sight
	}
	return nil
}

func (v *Views) scan(s *sight) {
	was, is := v.nextStamps()
	s.previous, s.seen = s.seen, s.previous[:0]
	for _, e := range s.previous {
		if f := &v.facts[e.Index()]; f.entity == e {
			f.mark = was
		}
	}
	for _, eye := range s.eyes {
		v.hits = v.grid.AppendWithin(v.hits[:0], eye.X, eye.Y, eye.Z, eye.radius*margin)
		for _, hit := range v.hits {
			if f := &v.facts[hit.Entity.Index()]; f.mark == was || f.mark != is && hit.Distance2 <= eye.radius*eye.radius {
				f.mark = is
				s.seen = append(s.seen, hit.Entity)
			}
		}
	}
}
