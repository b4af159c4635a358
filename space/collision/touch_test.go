package collision_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/collision"
)

// closest returns the least value of a convex function between 0 and 1.
func closest(gapAt func(time float64) float64) float64 {
	low, high := 0.0, 1.0
	for range 50 {
		if third := (high - low) / 3; gapAt(low+third) < gapAt(high-third) {
			high -= third
		} else {
			low += third
		}
	}
	return gapAt(low)
}

func TestTouchesAgreeWithAllPairs(t *testing.T) {
	const side, margin = 30, 1e-3
	type shape struct {
		entity    ecs.Entity
		collider  collider
		from, way space.Point
	}
	for seed := range uint64(25) {
		rng := rand.New(rand.NewPCG(seed, 9))
		var tiles, shapes []shape
		s := newStage(t, space.XY).withMap(side, side, func(x, y int) bool {
			if rng.IntN(30) > 0 {
				return false
			}
			tiles = append(tiles, shape{collider: box(1, 1, slide), from: space.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}})
			return true
		})
		theMap := s.maps.Current().Entity()
		s.topics = []collision.Topic{{First: s.Collider.Component(), Second: s.TileMap.Component()}}
		for i := range 80 {
			c, v := anyShape(rng, []float64{1, 2, 3, 40}[i%20/6], pass), anyVelocity(rng, 1000)
			c.Group, c.Hits = 1+rng.Int32N(7), 1+rng.Int32N(7)
			e := s.spawn(position{X: between(rng, 0, side), Y: between(rng, 0, side)}, v, c)
			if i%4 == 0 {
				s.Velocity.Remove(e)
				s.Collider.Get(e).Response, v = components.Response(rng.IntN(4)), velocity{}
			}
			shapes = append(shapes, shape{e, c, s.at(e), space.XY.Project(position(v))})
		}
		touches, times := s.step(), map[[2]ecs.Entity]float64{}
		for _, touch := range touches {
			times[[2]ecs.Entity{touch.A, touch.B}] = touch.Time
		}
		testkit.Equal(t, len(times), len(touches))
		testkit.Equal(t, slices.IsSortedFunc(touches, func(a, b collision.Touch) int { return cmp.Compare(a.Time, b.Time) }), true)

		check := func(a shape, other ecs.Entity, parts ...shape) (touched bool) {
			time, touched := times[[2]ecs.Entity{a.entity, other}]
			least, then, before := math.Inf(1), math.Inf(1), math.Inf(1)
			for _, b := range parts {
				if a.collider.Hits&b.collider.Group != 0 && b.collider.Hits&a.collider.Group != 0 {
					gapAt := func(t float64) float64 {
						return distance(a.collider, a.from.Plus(a.way.Times(t)), b.collider, b.from.Plus(b.way.Times(t)))
					}
					least, then = min(least, closest(gapAt)), min(then, gapAt(time))
					if time > 0 {
						before = min(before, closest(func(t float64) float64 { return gapAt(t * time) }))
					}
				}
			}
			if touched && (then > margin || before < -margin) || !touched && least < -margin {
				t.Fatalf("seed %d: %+v and %d: touched %v at %v, with a gap of %v; the least gap is %v", seed, a, other, touched, time, then, least)
			}
			return touched
		}
		lists := map[ecs.Entity][]ecs.Entity{}
		for i, a := range shapes {
			check(a, theMap, tiles...)
			for _, b := range shapes[i+1:] {
				if check(a, b.entity, b) {
					lists[a.entity], lists[b.entity] = append(lists[a.entity], b.entity), append(lists[b.entity], a.entity)
				}
			}
			testkit.Equal(t, slices.Equal(s.Touching.Get(a.entity).Entities, lists[a.entity]), true)
		}
	}
}

func TestABounceIsOneTouchAndARestIsOneInEachStep(t *testing.T) {
	for response, want := range map[components.Response]int{bounce: 1, slide: 4} {
		s := newStage(t, space.XY)
		s.spawn(position{X: 3}, box(1, 1, slide))
		s.spawn(position{}, velocity{X: 1}, circle(1, response))
		count := 0
		for range 5 {
			count += len(s.step())
		}
		testkit.Equal(t, count, want)
	}
}

func TestTouchingEmptiesWhenTheColliderGoes(t *testing.T) {
	s := newStage(t, space.XY)
	a, b := s.spawn(position{}, circle(1, pass)), s.spawn(position{}, circle(1, pass))
	s.step()
	testkit.DeepEqual(t, s.Touching.Get(a).Entities, []ecs.Entity{b})
	s.Collider.Remove(a)
	s.step()
	testkit.Equal(t, len(s.Touching.Get(a).Entities), 0)
}
