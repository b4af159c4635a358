package collision_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/collision"
)

type (
	position = components.Position
	velocity = components.Velocity
	collider = components.Collider
)

// A stage is a world with a solver. Its steps take one second, so a velocity is the way of one step.
type stage struct {
	*components.Builtins
	t      *testing.T
	world  *ecs.World
	maps   *space.Maps
	solver *collision.Solver
	topics []collision.Topic
}

func newStage(t *testing.T, plane space.Plane) *stage {
	world := ecs.NewWorld(ecs.Config{})
	s := &stage{t: t, world: world, Builtins: components.Register(world), maps: space.NewMaps(world)}
	s.solver = collision.NewSolver(world, s.Builtins, s.maps, plane)
	return s
}

// withMap gives the stage a map in which solid says which tiles are.
func (s *stage) withMap(width, height int, solid func(x, y int) bool) *stage {
	m := testkit.Must(s.maps.New(width, height, space.MapOptions{}))
	for y := range height {
		for x := range width {
			if solid(x, y) {
				testkit.NoError(s.t, m.SetSolid(float64(x), float64(y), true))
			}
		}
	}
	return s
}

// drawn returns a stage whose map has a solid tile for each #. The last row is y = 0.
func drawn(t *testing.T, rows ...string) *stage {
	return newStage(t, space.XY).withMap(len(rows[0]), len(rows), func(x, y int) bool { return rows[len(rows)-1-y][x] == '#' })
}

func (s *stage) spawn(values ...any) ecs.Entity {
	return testkit.Must(s.world.Spawn(nil, append(values, components.Touching{})...))
}

func (s *stage) step() []collision.Touch {
	s.t.Helper()
	touches, err := s.solver.Step(1, s.topics)
	testkit.NoError(s.t, err)
	return touches
}

func (s *stage) at(e ecs.Entity) space.Point { return space.XY.Project(*s.Position.Get(e)) }

func (s *stage) wantAt(e ecs.Entity, x, y float64) {
	s.t.Helper()
	if at := s.at(e); !(math.Hypot(at.X-x, at.Y-y) < 1e-3) {
		s.t.Fatalf("entity %d is at %v, want (%v, %v)", e, at, x, y)
	}
}

func circle(width float32, response components.Response) collider {
	return collider{Width: width, Height: 1, Response: response, Group: 1, Hits: -1}
}

func box(width, height float32, response components.Response) collider {
	return collider{Shape: components.BoxCollider, Width: width, Height: height, Response: response, Group: 1, Hits: -1}
}

func between(rng *rand.Rand, low, high float64) float32 {
	return float32(low + rng.Float64()*(high-low))
}

func anyShape(rng *rand.Rand, largest float64, response components.Response) collider {
	if rng.IntN(2) == 0 {
		return circle(between(rng, 0.05, largest), response)
	}
	return box(between(rng, 0.05, largest), between(rng, 0.05, largest), response)
}

// anyVelocity has a speed between 0.01 and most, with each order of magnitude as likely as the next.
func anyVelocity(rng *rand.Rand, most float64) velocity {
	speed := 0.01 * math.Pow(100*most, rng.Float64())
	y, x := math.Sincos(rng.Float64() * 2 * math.Pi)
	if rng.IntN(4) == 0 {
		x, y = math.Round(x), math.Round(y)
	}
	return velocity{X: float32(x * speed), Y: float32(y * speed)}
}

// distance is the oracle for two colliders' distance. It is negative if they overlap.
func distance(a collider, p space.Point, b collider, q space.Point) float64 {
	x, y, radii := math.Abs(p.X-q.X), math.Abs(p.Y-q.Y), 0.0
	for _, c := range []collider{a, b} {
		if c.Shape == components.BoxCollider {
			x, y = x-float64(c.Width)/2, y-float64(c.Height)/2
		} else {
			radii += float64(c.Width) / 2
		}
	}
	return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - radii
}

// wallDistance is the oracle for the distance to the nearest solid tile or immovable collider.
func (s *stage) wallDistance(c collider, at space.Point, immovables []ecs.Entity) float64 {
	least, walls := math.Inf(1), s.maps.Walls()
	for y := int(at.Y) - 3; y <= int(at.Y)+3; y++ {
		for x := int(at.X) - 3; x <= int(at.X)+3; x++ {
			if walls.Solid(x, y) {
				least = min(least, distance(c, at, box(1, 1, 0), space.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}))
			}
		}
	}
	for _, e := range immovables {
		least = min(least, distance(c, at, *s.Collider.Get(e), s.at(e)))
	}
	return least
}
