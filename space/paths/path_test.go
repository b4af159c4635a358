package paths_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
)

func TestPathsAgreeWithDijkstra(t *testing.T) {
	found, missing := 0, 0
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		radius := []float64{0, 0.3, 0.5, 0.8, 1, 1.4}[seed%6]
		across := max(int(math.Ceil(2*radius)), 1)
		w := scattered(t, random, (0.15+0.3*random.Float64())/float64(across*across))
		middle := func(c tile) point { return at(float64(c.x)+float64(across)/2, float64(c.y)+float64(across)/2) }
		from := tileOf(w.somewhere(random))
		shortest := w.dijkstra(from, across, 8)
		for range 15 {
			to := tileOf(w.somewhere(random))
			if len(shortest) == 0 || w.room(middle(to)) < float64(across)*0.7 && across > 1 {
				continue
			}
			way := w.path(middle(from), middle(to), radius)
			least, exists := shortest[to]
			if exists != (way != nil) || length(way) > 1.02*least {
				t.Fatalf("seed %d: from %v to %v the way %v is %v long, and the shortest %v", seed, from, to, way, length(way), least)
			}
			if missing++; exists {
				w.keepsClear(way, radius)
				found, missing = found+1, missing-1
			}
		}
	}
	if found < 500 || missing < 100 {
		t.Fatalf("only %d ways were found and %d were not", found, missing)
	}
}

func TestEndsNearerToAWallThanTheRadiusGetAWay(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		w := scattered(t, random, 0.3)
		from := w.somewhere(random)
		shortest := w.dijkstra(tileOf(from), 1, 4)
		for range 20 {
			to := w.somewhere(random)
			way := w.path(from, to, 0.5)
			if _, exists := shortest[tileOf(to)]; exists != (way != nil) {
				t.Fatalf("seed %d: from %v to %v the way is %v", seed, from, to, way)
			} else if exists {
				w.keepsClear(way, 0)
				w.keepsClear(way[1:len(way)-1], 0.5)
			}
		}
	}
	w := drawn(t,
		"#########",
		"#...#...#",
		"#...#...#",
		"#.......#",
		"#.......#",
		"#########")
	for _, radius := range []float64{0, 0.5, 1} {
		for _, touching := range []point{at(4, 4.5), at(1, 4.5), at(2, 5), at(4, 5), at(1, 1), at(4, 3)} {
			w.keepsClear(w.path(touching, at(6.5, 4), radius), 0)
			w.keepsClear(w.path(at(6.5, 4), touching, radius), 0)
		}
	}
}

func TestNoWaySqueezesBetweenTiles(t *testing.T) {
	w := drawn(t,
		".##.",
		"#..#",
		".##.")
	for _, from := range []point{at(0.5, 0.5), at(0, 0), at(2, -1), at(-1, 1)} {
		if way := w.path(from, at(2, 2).Minus(at(0.5, 0.5)), 0); way != nil {
			t.Errorf("the way %v leads into a closed room", way)
		}
	}
	if way := w.path(at(2, -1), at(2, 4), 0); len(way) < 3 {
		t.Errorf("the way %v follows a seam", way)
	}
}

func TestAWayFromFarOutsideGoesRoundTheNearerEnd(t *testing.T) {
	w := newWorld(t, space.XY)
	w.fill(128, 128, func(int, int) bool { return true })
	from, to := at(-400, 128), at(129, 10)
	if way, least := w.path(from, to, 0), length([]point{from, at(0, 0), at(128, 0), to}); way == nil || length(way) > 1.05*least {
		t.Errorf("the way %v is %v long, and the shortest %v", way, length(way), least)
	}
}

// Each fence is 40 long and stands alone in its world, so that a way through its gap is much the shortest.
func TestGapsBetweenCollidersAreFoundWhereverTheyLie(t *testing.T) {
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 3))
		w := newWorld(t, space.Plane(seed%2))
		unit := []float64{1, 1, 0.125, 32}[random.IntN(4)]
		if unit == 1 && seed%4 < 2 {
			w.fill(8, 8, func(int, int) bool { return false })
		}
		centre, radius, thickness := at(random.Float64(), random.Float64()), 0.1+random.Float64(), 0.1+3*random.Float64()
		gap, fits := 2*radius+0.1, seed%3 > 0
		if !fits {
			gap = 2*radius - 0.1
		}
		for _, side := range []float64{-1, 1} {
			w.obstruct(centre.Plus(at(0, side*(gap+20)/2)).Times(unit), box(thickness*unit, 20*unit))
		}
		way := w.path(at(-6, 3).Times(unit), at(6, 4).Times(unit), radius*unit)
		w.keepsClear(way, min(radius*unit, 2.9))
		if through := length(way) < 22*unit; through != fits {
			t.Fatalf("seed %d: a radius of %v and a gap of %v give the way %v", seed, radius, gap, way)
		}
	}
}

// clutter adds some colliders to a map.
func (w *world) clutter(random *rand.Rand) {
	for range 5 + random.IntN(25) {
		shape := circle(0.2 + 3*random.Float64())
		if random.IntN(2) == 0 {
			shape = box(0.1+5*random.Float64()*random.Float64(), 0.1+5*random.Float64()*random.Float64())
		}
		w.obstruct(w.somewhere(random), shape)
	}
}

// roomyPlace returns a point that is at least some way from all walls.
func (w *world) roomyPlace(random *rand.Rand, room float64) point {
	for {
		if p := w.somewhere(random); w.room(p) > room {
			return p
		}
	}
}

func TestWaysKeepClearOfCollidersAmongTiles(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 4))
		w := scattered(t, random, 0.04)
		w.clutter(random)
		radius := random.Float64() * 0.7
		for range 10 {
			from, to := w.roomyPlace(random, 1.5*radius+0.5), w.roomyPlace(random, 1.5*radius+0.5)
			w.keepsClear(w.path(from, to, radius), radius)
		}
	}
}

func TestOnlyImmovableCollidersAreInTheWay(t *testing.T) {
	w := newWorld(t, space.XY)
	corners := func() int { return len(w.path(at(-5, 0), at(5, 0), 0.5)) - 1 }
	ghost := box(2, 2)
	ghost.Response = components.Pass
	w.spawn(at(-2, 0), ghost)
	w.spawn(at(-5, 0), circle(2)) // holds the start
	w.spawn(at(5.5, 0), circle(2))
	crate := w.spawn(at(0, 0), box(2, 2), components.Velocity{})
	testkit.Equal(t, corners(), 1)
	w.Builtins().Velocity.Remove(crate)
	testkit.Equal(t, corners() > 1, true)
	w.Builtins().Position.Get(crate).Y = 2
	testkit.Equal(t, corners(), 1)
}

func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestFarApartPlacesCostBoundedMemory(t *testing.T) {
	w := drawn(t,
		"#####",
		"#.#.#",
		"#.###")
	for _, withColliders := range []bool{false, true} {
		for _, far := range []float64{1e4, 1e6, 1e12, 1e38} {
			if withColliders {
				w.obstruct(at(far*0.9, 1.5), box(3, 3))
			}
			bytes := allocated(func() {
				way := w.path(at(1.5, 1.5), at(far, 1.5), 0.3)
				testkit.Equal(t, way != nil && length(way) < 1.01*far, true)
				testkit.Equal(t, len(w.path(at(far, 1.5), at(3.5, 1.5), 0.3)), 0)
				testkit.Equal(t, len(w.path(at(3.5, 1.5), at(-far, far), 0.3)), 0)
			})
			if bytes > 32<<20 {
				t.Errorf("ways of %v allocated %d bytes", far, bytes)
			}
		}
	}
}

func TestBadEndsAndRadiiAreErrors(t *testing.T) {
	w := drawn(t, ".#.")
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		_, err := w.Path(w.position(at(bad, 0)), components.Position{}, paths.Options{})
		testkit.ErrorContains(t, err, "ends", "finite")
		_, err = w.Path(components.Position{}, components.Position{}, paths.Options{Radius: float32(bad)})
		testkit.ErrorContains(t, err, "radius")
	}
	_, err := w.Path(components.Position{}, components.Position{}, paths.Options{Radius: -1})
	testkit.ErrorContains(t, err, "radius", "-1")
	for _, huge := range []float64{9, 1e3, 1e9, 1e30} {
		if way := w.path(at(-3*huge, 0), at(3*huge, 0), huge); len(way) < 3 {
			t.Errorf("a radius of %v gives the way %v", huge, way)
		}
	}
}
