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

var collisionWorkloads = []Workload{
	{"collide", "circles walk among walls and each other, with about one contact each", spaceGroup, 150, 10_000, startCollisions},
}

const (
	tilesPerWalker = 3.4 // the density that gives about one contact each
	walkingSpeed   = 4   // in tiles a second
)

// A throng is circles one tile wide that walk in a closed hall with pieces of wall, and now and then turn.
type throng struct {
	room     *systems.Room
	rng      *rand.Rand
	side     int
	walkers  []ecs.Entity
	headings []components.Velocity
}

func startCollisions(entities int) (*Trial, error) {
	t := &throng{
		room: systems.NewRoom(systems.Config{TickRate: 30, MaxEntities: 2*entities + 100}),
		rng:  rand.New(rand.NewPCG(1, 2)), side: 3 + int(math.Sqrt(tilesPerWalker*float64(entities))),
	}
	err := t.build(entities)
	if err == nil {
		err = t.room.Start()
	}
	for tick := 0; tick < 20 && err == nil; tick++ { // The walkers were spawned on top of each other.
		if err = t.steer(); err == nil {
			err = t.room.Tick()
		}
	}
	return &Trial{Prepare: t.steer, Step: t.room.Tick, Check: t.check}, err
}

func (t *throng) build(walkers int) error {
	hall, err := t.room.Maps().New(t.side, t.side, space.MapOptions{})
	for i := 0; i < t.side*t.side && err == nil; i++ {
		if x, y := i%t.side, i/t.side; x%(t.side-1) == 0 || y%(t.side-1) == 0 || x%12 == 0 && y%12 < 5 || y%12 == 8 && x%12 > 6 {
			err = hall.SetSolid(float64(x), float64(y), true)
		}
	}
	for len(t.walkers) < walkers && err == nil {
		at := components.Position{X: float32(t.rng.IntN(t.side)) + 0.5, Y: float32(t.rng.IntN(t.side)) + 0.5}
		if !hall.IsSolid(float64(at.X), float64(at.Y)) {
			var e ecs.Entity
			e, err = t.room.World().Spawn(nil, at, components.Velocity{}, ecs.Default[components.Collider]())
			t.walkers, t.headings = append(t.walkers, e), append(t.headings, t.heading())
		}
	}
	return err
}

func (t *throng) heading() components.Velocity {
	y, x := math.Sincos(t.rng.Float64() * 2 * math.Pi)
	return components.Velocity{X: float32(x * walkingSpeed), Y: float32(y * walkingSpeed)}
}

func (t *throng) steer() error {
	for i, e := range t.walkers {
		if t.rng.IntN(30) == 0 {
			t.headings[i] = t.heading()
		}
		*t.room.Builtins().Velocity.Get(e) = t.headings[i]
	}
	return nil
}

// check makes sure that no walker is in a wall or deep in another, and that there is about one contact each.
func (t *throng) check() error {
	const touching = 1e-3
	contacts, walls, positions := 0, t.room.Maps().Walls(), t.room.Builtins().Position
	var near []ecs.Entity
	for _, e := range t.walkers {
		at := space.XY.Project(*positions.Get(e))
		toWall := math.Inf(1)
		for tile := range walls.SolidIn(space.BoxAround(at, space.Point{X: 1, Y: 1})) {
			toWall = min(toWall, math.Hypot(max(math.Abs(at.X-tile.X)-0.5, 0), max(math.Abs(at.Y-tile.Y)-0.5, 0))-0.5)
		}
		if toWall < -touching || min(at.X, at.Y) < 1 || max(at.X, at.Y) > float64(t.side-1) {
			return fmt.Errorf("walker %d is at %v, which is in or beyond a wall", e, at)
		} else if toWall < touching {
			contacts++
		}
		if near = t.room.AppendNear(near[:0], *positions.Get(e), 0.4); len(near) > 1 {
			return fmt.Errorf("the walkers %v are deep in each other at %v", near, at)
		}
		near = t.room.AppendNear(near[:0], *positions.Get(e), 1+touching)
		contacts += len(near) - 1
	}
	if each := float64(contacts) / float64(len(t.walkers)); each < 0.8 || each > 1.3 {
		return fmt.Errorf("the walkers have %.2f contacts each, not about one", each)
	}
	return nil
}
