package collision

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// Solver moves the colliders of one world.
type Solver struct {
	scene
	rounds
	world     *ecs.World
	builtins  *components.Builtins
	maps      *space.Maps
	plane     space.Plane
	colliders *ecs.Query2[components.Collider, components.Position]
	touchers  *ecs.Query1[components.Touching]

	moves   func(ecs.Entity) bool // see MoveOnly
	piles   piles
	delta   float32
	mistake mistake
	touches []Touch
}

// NewSolver returns the solver for a world and its map.
func NewSolver(world *ecs.World, builtins *components.Builtins, maps *space.Maps, plane space.Plane) *Solver {
	return &Solver{
		world: world, builtins: builtins, maps: maps, plane: plane,
		colliders: ecs.NewQuery2[components.Collider, components.Position](world),
		touchers:  ecs.NewQuery1[components.Touching](world),
	}
}

// MoveOnly limits the steps to the objects that moves accepts, and to the colliders that push. Any other object
// with a Velocity stays where it is, and touches without blocking or pushing. A client predicts in this way.
func (s *Solver) MoveOnly(moves func(ecs.Entity) bool) { s.moves = moves }

// Idle reports whether a step would have nothing to do.
func (s *Solver) Idle() bool { return s.colliders.Count() == 0 && s.touchers.Count() == 0 }

// Step moves everything that has a Collider by delta seconds, and fills in Touching. It returns the touches that the
// topics ask for, and perhaps others, in the order in which they happened. They are valid until the next step.
// An error names an object with impossible numbers, and has not kept the others from moving.
func (s *Solver) Step(delta float32, topics []Topic) ([]Touch, error) {
	s.delta = delta
	s.read(topics)
	s.piles.spread(&s.scene)
	for i := range s.bodies {
		if b := &s.bodies[i]; b.role == mover {
			s.travelAlone(b)
		}
	}
	s.sweepMovers()
	s.touches = s.touches[:0]
	s.eachPair(s.meet)
	s.touchMap(topics)
	slices.SortFunc(s.touches, func(a, b Touch) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	for i := range s.bodies {
		b := &s.bodies[i]
		if b.role == mover {
			s.yield(b)
		}
		s.write(b)
	}
	return s.touches, s.mistake.err
}

func (s *Solver) travelAlone(b *body) {
	rate := s.rateOf(b.endVelocity)
	if isFast(b, rate) {
		s.schedule(b)
	}
	if !b.swept && s.isClear(b, b.start, rate) {
		s.goStraight(b, rate)
	} else {
		b.route = s.travel(b, pusher)
	}
}

func (s *Solver) meet(a, b *body) {
	if a.presses(&b.kind) {
		press(a, b)
	}
	if !a.wantsTouch(&b.kind) {
		return
	}
	if a.entity > b.entity {
		a, b = b, a
	}
	if time := s.touchTime(a, b); time != never {
		s.touches = append(s.touches, Touch{a.entity, b.entity, time})
		if a.touching != nil {
			a.touching.Entities = append(a.touching.Entities, b.entity)
		}
		if b.touching != nil {
			b.touching.Entities = append(b.touching.Entities, a.entity)
		}
	}
}

func (s *Solver) touchMap(topics []Topic) {
	current := s.maps.Current()
	if current == nil {
		return
	}
	var tiles kind
	table, _ := s.world.Locate(current.Entity())
	if tiles.first, tiles.second = topicBits(topics, table); tiles.first|tiles.second == 0 {
		return
	}
	for i := range s.bodies {
		if b := &s.bodies[i]; b.meetsTiles() && b.wantsTouch(&tiles) {
			if time := s.tileTouchTime(b); time != never {
				s.touches = append(s.touches, Touch{b.entity, current.Entity(), time})
			}
		}
	}
}
