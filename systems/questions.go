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
	return s.momentOf(filter).AppendNear(s.Index().Places(), dst, at, radius, filter)
}

// Nearest returns the entity that AppendNearMatching would give first, or None. It searches no farther than it
// must, so radius may be infinite.
func (s *Simulation) Nearest(at components.Position, radius float32, filter space.Filter) ecs.Entity {
	return s.momentOf(filter).Nearest(s.Index().Places(), at, radius, filter)
}

// Raycast returns the first collider or solid tile on a ray, as [space.Obstacles.Raycast] describes. It uses the
// colliders as they were at the running rule's first ray, and also meets those spawned since then. In a frozen
// world it needs Rules.KeepPositions, and counts as reading Position and Collider.
func (s *Simulation) Raycast(from, direction space.Point, distance float64, filter space.Filter) (hit space.Hit, found bool) {
	return s.momentOf(filter).Raycast(s.Index().Obstacles(), from, direction, distance, filter)
}

// MomentSeenBy returns the moment that a question with this Filter.SeenBy is about. A simulation that is not part
// of a room knows only the present.
func (s *Simulation) MomentSeenBy(player ecs.Entity) (space.Moment, error) {
	if player == ecs.None {
		return space.Moment{}, nil
	}
	return s.extension.momentSeenBy(player)
}

// momentOf is like MomentSeenBy but panics. The panic becomes a fault of the running rule.
func (s *Simulation) momentOf(filter space.Filter) space.Moment {
	moment, err := s.MomentSeenBy(filter.SeenBy)
	if err != nil {
		panic(err)
	}
	return moment
}

// Index returns what AppendNear, Nearest and Raycast search. The simulation keeps it up to date.
func (s *Simulation) Index() *space.Index {
	if !s.linked.keepPositions {
		mustNotBeFrozen(s.world, "look for what is near without KeepPositions")
	}
	return s.index
}
