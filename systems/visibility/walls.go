package visibility

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
	"github.com/tickwire/tickwire/systems/visibility/internal/shadow"
)

// walls holds the solid tiles of the last update, and where the ranged objects were among them.
// It stays empty in a game without line of sight.
type walls struct {
	plane     space.Plane
	obstacles shadow.Obstacles
	places    []shadow.Place // by entity index
	caster    shadow.Caster  // for questions between updates
}

// updateWalls catches up with the map and with the objects' positions.
func (v *Views) updateWalls() {
	w := &v.walls
	if w.obstacles.Update(v.config.Maps.Walls()); w.obstacles.IsEmpty() {
		return
	}
	for table := range v.replicated.Tables() {
		entities := table.Entities()
		for row, p := range v.builtins.Position.Column(table.Table) {
			index := int(entities[row].Index())
			scratch.Extend(&w.places, index+1)
			w.places[index] = w.locate(p)
		}
	}
}

func (w *walls) locate(p components.Position) shadow.Place {
	return w.obstacles.Locate(w.plane.Project(p))
}

// hide reports whether a wall stands between an eye and a position.
func (w *walls) hide(from eye, p components.Position) bool {
	return !w.obstacles.IsEmpty() && !w.caster.Cast(&w.obstacles, w.locate(from.Position), []shadow.Place{w.locate(p)}, []uint32{0})[0]
}

// dropHidden removes the hits that walls hide from an eye, and returns how many are left. To save work, it also
// removes the hits that an earlier eye of the same sight has found within its radius.
func (w *walls) dropHidden(hits []grid.Hit, from eye, s *scanner) (kept int) {
	objects, near := s.objects[:0], s.nearness
	for _, hit := range hits {
		if index := hit.Entity.Index(); near[index] != inRadius {
			hits[len(objects)] = hit
			objects = append(objects, index)
		}
	}
	s.objects = objects
	for i, isSeen := range s.caster.Cast(&w.obstacles, w.locate(from.Position), w.places, objects) {
		step := 0 // A value of 0 or 1 needs no branch, which would often be mispredicted.
		if isSeen {
			step = 1
		}
		hits[kept] = hits[i]
		kept += step
	}
	return kept
}
