package collision_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

func TestMoversPushEachOtherApartButNeverIntoAWall(t *testing.T) {
	s := drawn(t, "#.......")
	a, b := s.spawn(position{X: 5, Y: 0.5}, velocity{}, circle(1, slide)), s.spawn(position{X: 5.5, Y: 0.5}, velocity{}, circle(1, slide))
	s.step()
	s.wantAt(a, 4.75, 0.5)
	s.wantAt(b, 5.75, 0.5)
	for range 100 {
		s.Velocity.Get(b).X = -0.2
		s.step()
	}
	testkit.Equal(t, s.Touching.Get(b).Left, true)
	for range 20 {
		s.step()
	}
	s.wantAt(a, 1.5, 0.5)
	s.wantAt(b, 2.5, 0.5)
}

func TestAQueueKeepsItsOrderAgainstAWall(t *testing.T) {
	for _, speed := range []float32{0.1, 0.24, 0.6, 5} {
		s := drawn(t, "#")
		var queue []ecs.Entity
		for i := range 20 {
			queue = append(queue, s.spawn(position{X: 2 + 1.5*float32(i), Y: 0.5}, velocity{}, circle(1, slide)))
		}
		for range 300 {
			for _, e := range queue {
				s.Velocity.Get(e).X = -speed
			}
			s.step()
		}
		for i, e := range queue[1:] {
			if apart := s.at(e).X - s.at(queue[i]).X; apart < 0.5 || apart > 1.01 {
				t.Fatalf("at speed %v, bodies %d and %d are %v apart", speed, i, i+1, apart)
			}
		}
	}
}

func TestMoversNeverPassThroughEachOther(t *testing.T) {
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 5))
		s := newStage(t, space.XY)
		spawn := func(x float32) ecs.Entity {
			return s.spawn(position{X: x}, velocity{X: anyVelocity(rng, 1000).X}, anyShape(rng, 2, components.Response(rng.IntN(2))))
		}
		a, b := spawn(0), spawn(between(rng, 2, 4))
		for tick := range 5 {
			if s.step(); s.at(a).X >= s.at(b).X {
				t.Fatalf("seed %d, tick %d: the left body is at %v and the right one at %v", seed, tick, s.at(a), s.at(b))
			}
		}
	}
}

func TestBallsBounceOffEachOther(t *testing.T) {
	s := newStage(t, space.XY)
	fast, slow := s.spawn(position{}, velocity{X: 19.9}, circle(1, bounce)), s.spawn(position{X: 11}, velocity{X: -0.1}, circle(1, bounce))
	behind := s.spawn(position{X: 15}, circle(1, pass))
	s.step()
	s.wantAt(fast, 0, 0)
	s.wantAt(slow, 11, 0)
	testkit.Equal(t, s.Velocity.Get(slow).X, 0.1)
	testkit.DeepEqual(t, s.Touching.Get(fast).Entities, []ecs.Entity{slow})
	testkit.Equal(t, len(s.Touching.Get(behind).Entities), 0)
}

func TestALiftCarriesWhatStandsOnIt(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 6))
		s := newStage(t, space.XY)
		lift := s.spawn(position{X: 100, Y: 100}, velocity{}, box(3, 0.5, push))
		rider := s.spawn(position{X: 100.3, Y: 102}, velocity{Y: -5}, anyShape(rng, 1, slide))
		s.step()
		offset := s.at(rider).Minus(s.at(lift))
		for tick := range 200 {
			if tick%20 == 0 {
				*s.Velocity.Get(lift) = anyVelocity(rng, 2)
			}
			s.Velocity.Get(rider).Y -= 0.01
			want := s.at(lift).Plus(space.XY.Project(position(*s.Velocity.Get(lift))))
			s.step()
			s.wantAt(lift, want.X, want.Y)
			if drift := s.at(rider).Minus(want).Minus(offset); drift.Length() > 0.005 || !s.Touching.Get(rider).Below {
				t.Fatalf("seed %d, tick %d: the rider has drifted by %v; %+v", seed, tick, drift, s.Touching.Get(rider))
			}
		}
	}
}

func TestADoorShovesAtAnySpeedButNotThroughAWall(t *testing.T) {
	s := newStage(t, space.XY).withMap(200, 1, func(x, _ int) bool { return x == 150 })
	door := s.spawn(position{Y: 0.5}, velocity{X: 100}, box(1, 4, push))
	e := s.spawn(position{X: 10, Y: 0.5}, velocity{}, box(1, 1, slide))
	s.step()
	s.wantAt(e, 101, 0.5)
	s.step()
	s.wantAt(door, 200, 0.5)
	s.wantAt(e, 149.5, 0.5)
}

func TestGroupsDecideWhatMeets(t *testing.T) {
	s := drawn(t, "..#")
	bullet, friend, foe := circle(0.2, slide), box(1, 1, slide), box(1, 1, slide)
	bullet.Group, bullet.Hits, friend.Group, friend.Hits, foe.Group = 2, 4, 4, 1, 4
	e := s.spawn(position{Y: 0.5}, velocity{X: 20}, bullet)
	s.spawn(position{X: 5, Y: 0.5}, friend)
	target := s.spawn(position{X: 10, Y: 0.5}, foe)
	s.step()
	s.wantAt(e, 9.4, 0.5)
	testkit.DeepEqual(t, s.Touching.Get(e).Entities, []ecs.Entity{target})
}

func TestAPileSpreadsOut(t *testing.T) {
	s := newStage(t, space.XY)
	var pile []ecs.Entity
	for range 1000 {
		pile = append(pile, testkit.Must(s.world.Spawn(nil, position{}, velocity{}, circle(1, slide))))
	}
	for range 200 {
		s.step()
	}
	overlaps := 0
	for i, a := range pile {
		for _, b := range pile[:i] {
			if s.at(a).Minus(s.at(b)).Length() < 0.5 {
				overlaps++
			}
		}
	}
	if overlaps > len(pile)/2 {
		t.Fatalf("%d pairs still overlap by half", overlaps)
	}
}

// A client predicts its own bodies without the others, and its rows are in another order.
func TestAResultDependsOnlyOnWhatIsMet(t *testing.T) {
	for seed := range uint64(3) {
		var worlds [2][]position
		for variant := range worlds {
			rng := rand.New(rand.NewPCG(seed, 7))
			s := newStage(t, space.XY).withMap(20, 20, func(x, y int) bool { return x%19 == 0 || y%19 == 0 || rng.IntN(10) == 0 })
			var all []ecs.Entity
			for i := range 150 {
				c := anyShape(rng, 1.5, components.Response(i%7%4))
				c.Group = 1 + 2*rng.Int32N(20)
				all = append(all, s.spawn(position{X: between(rng, 2, 18), Y: between(rng, 2, 18)}, anyVelocity(rng, 3), c))
				if i%5 == 0 {
					s.Velocity.Remove(all[i])
				}
			}
			if variant == 1 {
				for _, i := range rng.Perm(len(all))[:100] {
					s.Touching.Remove(all[i])
				}
				for range 100 {
					s.spawn(position{X: between(rng, 5000, 5020), Y: between(rng, 0, 20)}, anyVelocity(rng, 10), anyShape(rng, 5, bounce))
				}
			}
			for range 15 {
				s.step()
			}
			for _, e := range all {
				worlds[variant] = append(worlds[variant], *s.Position.Get(e))
			}
		}
		if !slices.Equal(worlds[0], worlds[1]) {
			t.Fatalf("seed %d: the positions differ", seed)
		}
	}
}

func TestImpossibleNumbersAreNamedAndHarmNothingElse(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for field, values := range map[string][]any{
		"Position":        {position{X: nan}, velocity{}, circle(1, slide)},
		"Velocity":        {position{X: 9}, velocity{Y: inf}, circle(1, slide)},
		"Collider.width":  {position{X: 9}, velocity{}, circle(-1, slide)},
		"Collider.height": {position{X: 9}, box(1, nan, slide)},
	} {
		s := drawn(t, "...#")
		s.spawn(values...)
		e := s.spawn(position{Y: 0.5}, velocity{X: 5}, circle(1, slide))
		_, err := s.solver.Step(1, nil)
		testkit.ErrorContains(t, err, field, "finite")
		s.wantAt(e, 2.5, 0.5)
	}
}

func TestExtremeNumbersLeavePositionsFinite(t *testing.T) {
	numbers := []float32{0, 1e-40, 0.5, 3, 7, 1e4, 1e9, 1e20, math.MaxFloat32}
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 8))
		size := func() float32 { return numbers[rng.IntN(len(numbers))] }
		number := func() float32 { return size() * float32(1-2*rng.IntN(2)) }
		s := newStage(t, space.XY).withMap(16, 16, func(int, int) bool { return rng.IntN(3) == 0 })
		for i := range 10 {
			c := box(size(), size(), components.Response(rng.IntN(4)))
			c.Shape = components.ColliderShape(rng.IntN(2))
			if e := s.spawn(position{X: number(), Y: number()}, velocity{X: number(), Y: number()}, c); i%4 == 0 {
				s.Velocity.Remove(e)
			}
		}
		for range 4 {
			s.step() // A step reports a position or a velocity that is not finite.
		}
	}
}
