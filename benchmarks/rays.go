package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

var rayWorkloads = []Workload{
	{"raycast", "a ray over 30 tiles, from Go, among walls and as many colliders as rays", spaceGroup, 500, 10_000, startRaycast},
}

const (
	rayLength     = 30
	tilesPerBody  = 26 // 10,000 colliders get a map of about 512 by 512
	rayWallsShare = 0.02
)

// A shot is a ray that first meets something after nearly its whole length.
type shot struct {
	from, direction space.Point
	want, got       space.Hit
}

// startRaycast times whole ticks of a room whose one system casts every ray. So the cost of a ray includes its
// share of indexing the colliders.
func startRaycast(entities int) (*Trial, error) {
	room, rng := systems.NewRoom(systems.Config{}), rand.New(rand.NewPCG(1, 2))
	side := min(max(math.Ceil(math.Sqrt(float64(entities*tilesPerBody))), 4*rayLength), 4096)
	somewhere := func() space.Point { return space.Point{X: rng.Float64() * side, Y: rng.Float64() * side} }
	m, err := room.Maps().New(int(side), int(side), space.MapOptions{})
	for i := 0; i < int(side*side*rayWallsShare) && err == nil; i++ {
		at := somewhere()
		err = m.SetSolid(at.X, at.Y, true)
	}
	for i := 0; i < entities && err == nil; i++ {
		_, err = room.World().Spawn(nil, space.XY.Place(somewhere(), components.Position{}), ecs.Default[components.Collider]())
	}
	if err != nil {
		return nil, err
	}
	// Most random rays end early, which is cheap. Only those that come 30 tiles, within the map, are kept.
	var shots []shot
	for len(shots) < entities {
		sin, cos := math.Sincos(rng.Float64() * 2 * math.Pi)
		s := shot{from: somewhere(), direction: space.Point{X: cos, Y: sin}}
		if s.want, _ = room.Raycast(s.from, s.direction, rayLength+2, space.Filter{}); s.want.Distance >= rayLength {
			shots = append(shots, s)
		}
	}
	err = room.AddSystem(systems.Func("shoot", func(*systems.Tick) error {
		for i := range shots {
			s := &shots[i]
			s.got, _ = room.Raycast(s.from, s.direction, rayLength+2, space.Filter{})
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	return &Trial{Step: room.Tick, Check: func() error { return checkShots(room, shots) }}, room.Start()
}

// checkShots checks that each ray has ended on the surface of what it names.
func checkShots(room *systems.Room, shots []shot) error {
	for _, s := range shots {
		end := s.from.Plus(s.direction.Times(s.got.Distance))
		inside := end.Minus(s.got.Normal.Times(1e-6))
		onSurface := room.Maps().Current().IsSolid(inside.X, inside.Y)
		if centre := room.Builtins().Position.Get(s.got.Entity); centre != nil {
			onSurface = math.Abs(end.Minus(space.XY.Project(*centre)).Length()-0.5) < 1e-6
		}
		if s.got != s.want || !onSurface {
			return fmt.Errorf("the ray from %v along %v has met %+v", s.from, s.direction, s.got)
		}
	}
	return nil
}
