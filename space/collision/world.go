package collision

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// read fills the scene from the world, and empties each Touching. Every body but the movers gets its route.
func (s *Solver) read(topics []Topic) {
	s.reset(s.maps.Walls())
	s.mistake = mistake{}
	for e, touching := range s.touchers.All() {
		if s.moves == nil || s.moves(e) {
			*touching = components.Touching{Entities: touching.Entities[:0]}
		}
	}
	s.bodies = slices.Grow(s.bodies, s.colliders.Count())
	for table := range s.colliders.Tables() {
		s.readTable(table, topics)
	}
}

func (s *Solver) readTable(table ecs.Table2[components.Collider, components.Position], topics []Topic) {
	colliders, positions := table.Columns()
	velocities, touchings := s.builtins.Velocity.Column(table.Table), s.builtins.Touching.Column(table.Table)
	first, second := topicBits(topics, table.Table)
	if second |= touchingBit; touchings != nil {
		first |= touchingBit
	}
	var l *layer
	for row, e := range table.Entities() {
		c, start := &colliders[row], s.plane.Project(positions[row])
		if !start.Finite() {
			s.mistake.note(e, "Position", positions[row], "finite")
			continue
		}
		if !isSize(c.Width) {
			s.mistake.note(e, "Collider.width", c.Width, "finite and not negative")
		} else if !isSize(c.Height) {
			s.mistake.note(e, "Collider.height", c.Height, "finite and not negative")
		}
		s.bodies = s.bodies[:len(s.bodies)+1]
		b := &s.bodies[len(s.bodies)-1]
		*b = body{}
		b.entity, b.outline, b.slack, b.start, b.position = e, space.OutlineOf(c), slackAt(start), start, &positions[row]
		if touchings != nil {
			b.touching = &touchings[row]
		}
		if velocities != nil {
			b.velocity = &velocities[row]
			if b.endVelocity = s.velocityOf(b); !b.endVelocity.Finite() {
				s.mistake.note(e, "Velocity", velocities[row], "finite")
				b.velocity, b.endVelocity = nil, point{}
			}
		}
		r := roleOf(c, b.velocity != nil)
		if s.moves != nil && !s.moves(e) {
			r = b.standBy(r)
		}
		b.group, b.hits, b.first, b.second, b.role, b.bounces = c.Group, c.Hits, first, second, r, c.Response == components.Bounce
		b.far = b.goesFar(b.endVelocity.Times(float64(s.delta)))
		if l == nil || l.group != c.Group || l.hits != c.Hits || l.role != r || l.far != b.far {
			l = s.layerOf(b.kind)
		}
		b.member, l.members = int32(len(l.members)), append(l.members, int32(len(s.bodies)-1))
		s.prepare(b)
	}
}

// standBy makes the step leave a body's components alone, unless the body pushes. It returns the role that takes
// the place of r.
func (b *body) standBy(r role) role {
	if b.touching = nil; r == fixed || r == pusher {
		return r
	}
	b.velocity, b.endVelocity = nil, point{}
	return ghost
}

func (s *Solver) prepare(b *body) {
	if b.role == mover {
		b.outline = thickened(b.outline, b.slack)
		return
	}
	s.goStraight(b, rounded(b.start.Plus(s.rateOf(b.endVelocity))).Minus(b.start))
	s.anyObstacle, s.anyPusher = s.anyObstacle || b.role != ghost, s.anyPusher || b.role == pusher
}

func roleOf(c *components.Collider, moves bool) role {
	switch {
	case c.Response == components.Pass:
		return ghost
	case !moves:
		return fixed
	case c.Response == components.Push:
		return pusher
	}
	return mover
}

func isSize(size float32) bool { return size >= 0 && size <= math.MaxFloat32 }

func (s *Solver) velocityOf(b *body) point { return s.plane.Project(components.Position(*b.velocity)) }

// rateOf returns how far a velocity goes in this step. It is rounded as for an object without a Collider.
func (s *Solver) rateOf(velocity point) point { return rounded(velocity.Times(float64(s.delta))) }

// write stores a body's outcome in its components.
func (s *Solver) write(b *body) {
	if v := b.velocity; v != nil {
		p := b.position
		free := components.Position{Y: p.Y + float32(v.Y*s.delta), Z: p.Z + float32(v.Z*s.delta)} // for the third axis
		*p = s.plane.Place(rounded(b.end), free)
		*v = components.Velocity(s.plane.Place(rounded(b.endVelocity), components.Position(*v)))
	}
	if t := b.touching; t != nil {
		slices.Sort(t.Entities)
		t.Left, t.Right, t.Below, t.Above = b.blocked&left != 0, b.blocked&right != 0, b.blocked&below != 0, b.blocked&above != 0
	}
}

// A mistake is the error about the lowest entity that has impossible numbers.
type mistake struct {
	entity ecs.Entity
	err    error
}

func (m *mistake) note(e ecs.Entity, field string, value any, rule string) {
	if m.err == nil || e < m.entity {
		m.entity, m.err = e, fmt.Errorf("the %s of entity %d is %v, but must be %s for it to collide", field, e, value, rule)
	}
}
