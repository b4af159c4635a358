package collision_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

func TestALongFileOfFastBodiesKeepsItsOrder(t *testing.T) {
	for _, speed := range []float32{2, 30, 1000} {
		s := drawn(t, "#")
		var file []ecs.Entity
		for i := range 100 {
			file = append(file, s.spawn(position{X: 2 + 1.01*float32(i), Y: 0.5}, velocity{}, circle(1, slide)))
		}
		for tick := range 5 {
			for _, e := range file {
				s.Velocity.Get(e).X = -speed
			}
			s.step()
			for i, e := range file[1:] {
				if apart := s.at(e).X - s.at(file[i]).X; apart < 0.25 {
					t.Fatalf("speed %v, tick %d: bodies %d and %d are %v apart", speed, tick, i, i+1, apart)
				}
			}
		}
	}
}

func TestAFastCrowdGetsThroughAGate(t *testing.T) {
	for _, speed := range []float64{0.3, 0.8, 2} {
		rng := rand.New(rand.NewPCG(1, 9))
		s := newStage(t, space.XY).withMap(40, 60, func(x, y int) bool { return x == 30 && (y < 28 || y > 31) })
		var crowd []ecs.Entity
		for range 150 {
			crowd = append(crowd, s.spawn(position{X: between(rng, 10, 28), Y: between(rng, 20, 40)}, velocity{}, circle(1, slide)))
		}
		for tick := 0; len(crowd) > 0; tick++ {
			if tick == 400 {
				t.Fatalf("at speed %v, %d bodies are stuck", speed, len(crowd))
			}
			waiting := crowd[:0]
			for _, e := range crowd {
				if way := (space.Point{X: 33, Y: 30}).Minus(s.at(e)); way.X < 2 {
					s.world.Despawn(e)
				} else {
					*s.Velocity.Get(e) = velocity(space.XY.Place(way.Times(speed/way.Length()), position{}))
					waiting = append(waiting, e)
				}
			}
			crowd = waiting
			s.step()
		}
	}
}

func TestAPileIsLaidOutAtOnceOnItsSideOfAWall(t *testing.T) {
	s := newStage(t, space.XY).withMap(200, 200, func(x, _ int) bool { return x == 140 })
	var pile []ecs.Entity
	for range 10_000 {
		pile = append(pile, s.spawn(position{X: 100, Y: 100}, velocity{}, circle(1, slide)))
	}
	if touches := s.step(); len(touches) > 5*len(pile) {
		t.Fatalf("%d pairs touch", len(touches))
	}
	for _, e := range pile {
		if at := s.at(e); at.X > 139.501 || at.Minus(space.Point{X: 100, Y: 100}).Length() > 75 {
			t.Fatalf("entity %d is at %v", e, at)
		}
	}
}
