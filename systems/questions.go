package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// AppendNear appends the living entities within radius of a point, nearest first. It uses the positions as they
// were at the running rule's first call of AppendNear or Nearest, and also finds the entities spawned since then.
// In a frozen world it needs Rules.KeepPositions, and counts as reading Position.
func (s *Simulation) AppendNear(dst []ecs.Entity, at components.Position, radius float32) []ecs.Entity {
	return s.AppendNearMatching(dst, at, radius, space.Filter{})
}

// AppendNearMatching is AppendNear for only the entities that a filter selects.
func (s *Simulation) AppendNearMatching(dst []ecs.Entity, at components.Position, radius float32, filter space.Filter) []ecs.Entity {
	return s.Index().Places().AppendNear(dst, at, radius, filter)
}

// Nearest returns the entity that AppendNearMatching would give first, or None. It searches no farther than it
// must, so radius may be infinite.
func (s *Simulation) Nearest(at components.Position, radius float32, filter space.Filter) ecs.Entity {
	return s.Index().Places().Nearest(at, radius, filter)
}

// Raycast returns the first collider or solid tile on a ray, as [space.Obstacles.Raycast] describes. It uses the
// colliders as they were at the running rule's first ray, and also meets those spawned since then. In a frozen
// world it needs Rules.KeepPositions, and counts as reading Position and Collider.
func (s *Simulation) Raycast(from, direction space.Point, distance float64, filter space.Filter) (hit space.Hit, found bool) {
	return s.Index().Obstacles().Raycast(from, direction, distance, filter)
}

// Index returns what AppendNear, Nearest and Raycast search. The simulation keeps it up to date.
func (s *Simulation) Index() *space.Index {
	if !s.linked.keepPositions {
		mustNotBeFrozen(s.world, "look for what is near without KeepPositions")
	}
	return s.index
}
