package visibility

import (
	"slices"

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
		for row, p := range v.builtins.Position.PeekColumn(table) {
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
	return !w.obstacles.IsEmpty() &&
		len(w.caster.AppendSeen(nil, &w.obstacles, w.locate(from.Position), []shadow.Place{w.locate(p)}, []grid.Hit{{}})) == 0
}

// appendSeen appends the objects within an eye's margin that no wall hides. To save work, it leaves out those that
// an earlier eye of the same sight has found within its radius.
func (v *Views) appendSeen(dst []grid.Hit, from eye, s *scanner) []grid.Hit {
	w := &v.walls
	if w.obstacles.IsEmpty() {
		return v.grid.AppendWithin(dst, from.X, from.Y, from.Z, from.radius*margin)
	}
	s.candidates = v.grid.AppendWithin(s.candidates[:0], from.X, from.Y, from.Z, from.radius*margin)
	if len(dst) > 0 {
		s.candidates = slices.DeleteFunc(s.candidates, func(hit grid.Hit) bool { return s.nearness[hit.Entity.Index()] == inRadius })
	}
	return s.caster.AppendSeen(dst, &w.obstacles, w.locate(from.Position), w.places, s.candidates)
}
