package paths

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// arrived is the distance within which a seeker counts as being there.
const arrived = skin / 4

// seekers steers the objects of a world that have Seek, Position and Velocity.
type seekers struct {
	plane     space.Plane
	finder    *Finder
	all       *ecs.Query3[components.Seek, components.Position, components.Velocity]
	positions ecs.Map[components.Position]
	colliders ecs.Map[components.Collider]
	fields    fieldCache
	traffic   traffic

	parties []party // in this tick; those between len and cap keep their memory for reuse
	partyOf map[partyKey]int
	recent  [64]int // saves most lookups in partyOf
	doors   []node
	ahead   []space.Point
}

// A party is the seekers that have one goal and one body. Each party is steered in one go, so that only its field
// has to be in memory.
type party struct {
	partyKey
	members []member
}

// A partyKey holds floats as bits, so that it equals itself even with a NaN.
type partyKey struct {
	target        ecs.Entity
	x, y          uint32 // the goal, if there is no target
	width, height uint32
	masks
	shape uint32
}

// equals is == written out, which saves a call for each seeker.
func (k *partyKey) equals(other *partyKey) bool {
	return k.target == other.target && k.x == other.x && k.y == other.y &&
		k.width == other.width && k.height == other.height && k.masks == other.masks && k.shape == other.shape
}

type member struct {
	at       space.Point
	velocity *components.Velocity
	speed    float32
	solid    ecs.Entity // the seeker if other bodies can hold it up, or else None
}

// setVelocity leaves the axis outside the plane alone.
func (m *member) setVelocity(plane space.Plane, velocity space.Point) {
	*m.velocity = components.Velocity(plane.Place(velocity, components.Position(*m.velocity)))
}

func newSeekers(w *ecs.World, plane space.Plane, f *Finder) seekers {
	return seekers{
		plane: plane, finder: f, all: ecs.NewQuery3[components.Seek, components.Position, components.Velocity](w),
		positions: ecs.NewMap[components.Position](w), colliders: ecs.NewMap[components.Collider](w),
		fields:  fieldCache{pool: &f.pool, used: map[fieldKey]*field{}, unused: map[fieldKey]*field{}},
		partyOf: map[partyKey]int{},
	}
}

func (s *seekers) steerAll(delta float64) {
	s.formParties()
	for i := range s.parties {
		s.steer(&s.parties[i], delta)
	}
	s.traffic.giveWay(s.plane, delta)
	s.fields.endTick()
}

func (s *seekers) formParties() {
	s.parties = s.parties[:0]
	clear(s.partyOf)
	for table := range s.all.Tables() {
		seeks, positions, velocities := table.Columns()
		colliders := s.colliders.PeekColumn(table.Table)
		for row := range seeks {
			seek := &seeks[row]
			key := partyKey{target: seek.Target, masks: meetsAll}
			if seek.Target == ecs.None {
				goal := s.plane.Project(components.Position{X: seek.X, Y: seek.Y, Z: seek.Z})
				key.x, key.y = math.Float32bits(float32(goal.X)), math.Float32bits(float32(goal.Y))
			}
			solid := ecs.None
			if colliders != nil {
				c := &colliders[row]
				if c.Response != components.Pass {
					solid = table.Entities()[row]
				}
				key.width, key.height, key.shape, key.masks = math.Float32bits(c.Width), math.Float32bits(c.Height), uint32(c.Shape), masks{c.Group, c.Hits}
			}
			p := s.partyFor(&key)
			p.members = append(p.members, member{s.plane.Project(positions[row]), &velocities[row], seek.Speed, solid})
		}
	}
}

func (s *seekers) partyFor(key *partyKey) *party {
	recent := &s.recent[(uint32(key.target)+key.x*31+key.y*17+key.width)*0x9E3779B1>>26]
	if *recent >= len(s.parties) || !s.parties[*recent].equals(key) {
		i, found := s.partyOf[*key]
		if !found {
			i = len(s.parties)
			s.partyOf[*key], s.parties = i, slices.Grow(s.parties, 1)[:i+1]
			s.parties[i].partyKey, s.parties[i].members = *key, s.parties[i].members[:0]
		}
		*recent = i
	}
	return &s.parties[*recent]
}

func (s *seekers) steer(p *party, delta float64) {
	collider := components.Collider{Shape: components.ColliderShape(p.shape), Width: math.Float32frombits(p.width), Height: math.Float32frombits(p.height)}
	g := goal{seekers: s, body: newBody(space.OutlineOf(&collider), p.masks, skin)}
	exists := p.target == ecs.None
	if exists {
		g.at = space.Point{X: float64(math.Float32frombits(p.x)), Y: float64(math.Float32frombits(p.y))}
	} else if at := s.positions.Peek(p.target); at != nil {
		g.at, exists = s.plane.Project(*at), true
	}
	exists = exists && g.at.Finite()
	for _, m := range p.members {
		var velocity space.Point
		if speed := float64(m.speed); exists && speed > 0 && m.at.Finite() {
			g.heldUp = m.solid != ecs.None && s.plane.Project(components.Position(*m.velocity)).Length() < heldUp*speed
			aim := g.aim(m.at, speed*delta)
			way, isStraight := aim.Minus(m.at), aim == g.at
			// On a straight way, a seeker has to do with the traffic only if one with another goal may be holding it up.
			if m.solid != ecs.None && aim != m.at && (!isStraight || g.heldUp && len(s.parties) > 1) {
				s.traffic.walkers = append(s.traffic.walkers, walker{m, g.body, g.at, way, isStraight, g.heldUp})
			}
			if length := way.Length(); length > arrived {
				velocity = way.Times(min(min(speed, math.MaxFloat32)/length, 1/delta))
			}
		}
		m.setVelocity(s.plane, velocity)
	}
	g.release()
	clear(p.members)
}
