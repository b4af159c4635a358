package collision_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

const slide, bounce, pass, push = components.Slide, components.Bounce, components.Pass, components.Push

func TestResponsesToAWall(t *testing.T) {
	for _, c := range []struct {
		response components.Response
		x        float64
		velocity velocity
	}{{slide, 3.5, velocity{Y: 1, Z: 2}}, {bounce, 2.5, velocity{X: -4, Y: 1, Z: 2}}, {pass, 4.5, velocity{X: 4, Y: 1, Z: 2}}, {push, 4.5, velocity{X: 4, Y: 1, Z: 2}}} {
		s := drawn(t, "....#", "....#", "....#")
		e := s.spawn(position{X: 0.5, Y: 1}, velocity{X: 4, Y: 1, Z: 2}, circle(1, c.response))
		s.step()
		s.wantAt(e, c.x, 2)
		testkit.Equal(t, s.Position.Get(e).Z, 2)
		testkit.Equal(t, *s.Velocity.Get(e), c.velocity)
		testkit.Equal(t, s.Touching.Get(e).Right, c.response == slide || c.response == bounce)
	}
}

func TestInThePlaneXZTheAxisYIsFree(t *testing.T) {
	s := newStage(t, space.XZ).withMap(4, 4, func(_, y int) bool { return y == 3 })
	e := s.spawn(position{X: 1, Y: 7, Z: 1}, velocity{X: 1, Y: 5, Z: 5}, circle(1, slide))
	s.step()
	testkit.Equal(t, *s.Position.Get(e), position{X: 2, Y: 12, Z: 2.5})
	testkit.Equal(t, *s.Velocity.Get(e), velocity{X: 1, Y: 5})
	testkit.Equal(t, s.Touching.Get(e).Above, true)
}

func TestNoBodyEndsInAWallOrPassesOne(t *testing.T) {
	const side, room = 25, 8
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		// Closed rooms with walls one tile thick, and with pillars. A thin collider divides the first column of rooms.
		s := newStage(t, space.XY).withMap(side, side, func(x, y int) bool { return x%room == 0 || y%room == 0 || rng.IntN(12) == 0 })
		immovables := []ecs.Entity{s.spawn(position{X: 4.5, Y: 12}, box(0.01, 30, slide))}
		for range 12 {
			immovables = append(immovables, s.spawn(position{X: between(rng, 0, side), Y: between(rng, 0, side)}, anyShape(rng, 2, slide)))
		}
		for range 4 {
			s.spawn(position{X: between(rng, 0, side), Y: between(rng, 0, side)}, anyVelocity(rng, 0.5), anyShape(rng, 4, push))
		}
		roomOf := func(p space.Point) [3]any { return [3]any{int(p.X) / room, int(p.Y) / room, p.X < 4.5} }
		homes, bodies := map[ecs.Entity][3]any{}, []ecs.Entity{}
		for len(bodies) < 30 {
			at, c := position{X: between(rng, 1, side-1), Y: between(rng, 1, side-1)}, anyShape(rng, 1.5, components.Response(rng.IntN(2)))
			if rng.IntN(10) == 0 {
				c.Width = 0
			}
			if s.wallDistance(c, space.XY.Project(at), immovables) > 0.01 {
				e := s.spawn(at, velocity{}, c)
				bodies, homes[e] = append(bodies, e), roomOf(s.at(e))
			}
		}
		for tick := range 30 {
			for _, e := range bodies {
				if rng.IntN(4) == 0 {
					*s.Velocity.Get(e) = anyVelocity(rng, 1000)
				}
			}
			s.step()
			for _, e := range bodies {
				if gap := s.wallDistance(*s.Collider.Get(e), s.at(e), immovables); !(gap > -1e-4) || roomOf(s.at(e)) != homes[e] {
					t.Fatalf("seed %d, tick %d: %+v is at %v, %v from a wall, and began in room %v", seed, tick, *s.Collider.Get(e), s.at(e), gap, homes[e])
				}
			}
		}
	}
}

func TestNothingCatchesOnASeamOrJittersAtRest(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		s, origin := newStage(t, space.XY), float32(0)
		if seed%2 == 0 {
			s.withMap(64, 1, func(int, int) bool { return true })
		} else {
			origin = []float32{0, -3000, 20_000}[rng.IntN(3)]
			for x := range 64 {
				s.spawn(position{X: origin + float32(x) + 0.5, Y: origin + 0.5}, box(1, 1, slide))
			}
		}
		c, speed, gravity := anyShape(rng, 2, slide), []float32{0.25, 0.5, between(rng, 0.05, 0.5)}[rng.IntN(3)], between(rng, 0.01, 2)
		if seed%3 == 0 {
			c.Width = 1
		}
		e := s.spawn(position{X: origin + 2.5, Y: origin + 3}, velocity{Y: -5}, c)
		s.step()
		for tick := range 100 {
			want := *s.Position.Get(e)
			*s.Velocity.Get(e) = velocity{X: speed * float32(tick%2), Y: -gravity}
			want.X += s.Velocity.Get(e).X
			s.step()
			if got, sides := *s.Position.Get(e), s.Touching.Get(e); got != want || !sides.Below || sides.Right || sides.Left || s.Velocity.Get(e).Y != 0 {
				t.Fatalf("seed %d, tick %d: %+v is at %v, want %v; %+v", seed, tick, c, got, want, sides)
			}
		}
	}
}

func TestABodyComesToRestInAnyHollow(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 3))
		s, apart := newStage(t, space.XY), between(rng, 0.6, 1.2)
		s.spawn(position{X: -apart}, circle(2, slide))
		s.spawn(position{X: apart, Y: between(rng, -0.1, 0.1)}, circle(2, slide))
		e := s.spawn(position{X: between(rng, -0.2, 0.2), Y: 2}, velocity{}, circle(between(rng, 0.6, 1.5), slide))
		for tick := range 200 {
			before := *s.Position.Get(e)
			s.Velocity.Get(e).Y -= 0.02
			s.step()
			if tick > 150 && (*s.Position.Get(e) != before || !s.Touching.Get(e).Below) {
				t.Fatalf("seed %d, tick %d: moved from %v to %v; %+v", seed, tick, before, *s.Position.Get(e), s.Touching.Get(e))
			}
		}
	}
}

func TestABodyOneTileWideFitsACorridorOneTileWide(t *testing.T) {
	for _, c := range []collider{box(1, 1, slide), circle(1, slide)} {
		s := drawn(t, "...", "#.#", "#.#", "#.#", "###")
		e := s.spawn(position{X: 1.5, Y: 4.5}, velocity{Y: -0.7}, c)
		for range 6 {
			s.step()
			*s.Velocity.Get(e) = velocity{X: 0.1, Y: -0.7}
		}
		testkit.Equal(t, *s.Position.Get(e), position{X: 1.5, Y: 1.5})
	}
}

func TestABodyInAWallIsLetOutByTheShortestWay(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 4))
		s := newStage(t, space.XY).withMap(12, 12, func(int, int) bool { return rng.IntN(4) > 0 })
		immovables := []ecs.Entity{s.spawn(position{X: between(rng, 4, 8), Y: between(rng, 4, 8)}, anyShape(rng, 3, slide))}
		c, allowance := anyShape(rng, 1.2, slide), 1e-3
		if c.Shape == components.CircleCollider || s.Collider.Get(immovables[0]).Shape == components.CircleCollider {
			allowance = 0.15 // Where a curve meets another surface, the search finds a place beside their crossing.
		}
		e := s.spawn(position{X: between(rng, 4, 8), Y: between(rng, 4, 8)}, velocity{}, c)
		start := s.at(e)
		s.step()
		moved := s.at(e).Minus(start).Length()
		if gap := s.wallDistance(c, s.at(e), immovables); gap < -1e-4 {
			t.Fatalf("seed %d: still %v deep in a wall", seed, -gap)
		}
		for range 500 {
			y, x := math.Sincos(rng.Float64() * 2 * math.Pi)
			nearer := start.Plus(space.Point{X: x, Y: y}.Times(math.Sqrt(rng.Float64()) * (moved - allowance)))
			if moved > allowance && s.wallDistance(c, nearer, immovables) > 0 {
				t.Fatalf("seed %d: %+v went from %v to %v, but %v is free", seed, c, start, s.at(e), nearer)
			}
		}
	}
}

func TestABodyDeepInRockIsLetOut(t *testing.T) {
	s := newStage(t, space.XY).withMap(200, 200, func(int, int) bool { return true })
	e := s.spawn(position{X: 90.2, Y: 120.7}, velocity{}, circle(1, slide))
	s.step()
	s.wantAt(e, 90.2, 200.5)
}
