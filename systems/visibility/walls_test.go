package visibility_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems/visibility"
)

var lineOfSight = visibility.Config{Sight: true, LineOfSight: true}

func (s *scene) newMap(width, height int) *space.Map {
	m, err := s.config.Maps.New(width, height, space.MapOptions{})
	testkit.NoError(s.t, err)
	return m
}

// watch adds a player with one eye.
func (s *scene) watch(at components.Position, radius float32) (view *visibility.View, eye ecs.Entity) {
	player := s.join()
	return s.views.Of(player), s.spawn(components.Owner{Player: player}, at, components.Sight{Radius: radius})
}

func TestWallsHideWhatASegmentTestSaysOnLargeMaps(t *testing.T) {
	var seen, hidden int
	for seed := range uint64(40) {
		config := lineOfSight
		config.Plane = space.Plane(seed % 2)
		s := newScene(t, seed, config)
		width, height := 1+s.rng.IntN(140), 1+s.rng.IntN(140)
		m := s.newMap(width, height)
		// Coarse steps put many points on edges, and many lines through corners.
		steps := pick(s, []int{1, 2, unitsPerTile})
		anywhere := func() components.Position {
			along := func(tiles int) float64 { return float64(s.rng.IntN((tiles+8)*steps))/float64(steps) - 4 }
			return config.Plane.Place(space.Point{X: along(width), Y: along(height)}, components.Position{Y: 3, Z: 3})
		}
		view, eye := s.watch(anywhere(), pick(s, []float32{250, 1e30}))
		objects := make([]ecs.Entity, 1+s.rng.IntN(300))
		for i := range objects {
			objects[i] = s.spawn(components.NetComponent{}, anywhere())
		}
		for round := range 12 {
			for range 1 + width*height*round/1500 {
				x, y, w, h, solid := s.rng.IntN(width), s.rng.IntN(height), 1+s.rng.IntN(4), 1+s.rng.IntN(4), s.rng.IntN(3) > 0
				for i := range w * h {
					testkit.NoError(t, m.SetSolid(float64((x+i%w)%width), float64((y+i/w)%height), solid))
				}
			}
			*s.Position.Get(eye) = anywhere()
			s.views.Update()
			for _, e := range objects {
				from, to := config.Plane.Project(*s.Position.Get(eye)), config.Plane.Project(*s.Position.Get(e))
				want := isInLine(s.config.Maps.Walls(), from, to)
				if trace, _ := s.views.Trace(e); view.Sees(e) != want || view.WouldSee(trace) != want {
					t.Fatalf("seed %d: from %v, %v is seen: %v, and by its trace: %v", seed, from, to, view.Sees(e), view.WouldSee(trace))
				}
				if want {
					seen++
				} else {
					hidden++
				}
			}
		}
	}
	if min(seen, hidden) < 10_000 {
		t.Errorf("%d were seen and %d hidden, which tests too little", seen, hidden)
	}
}

func TestWhatAWallHides(t *testing.T) {
	rows := []string{ // The last row is y = 0.
		"...#....###",
		"...#..#.###",
		"...#.#..###",
		"########...",
	}
	nan := float32(math.NaN())
	for _, c := range []struct {
		name string
		a, b [2]float32
		seen bool
	}{
		{"across a room", [2]float32{0.5, 1.5}, [2]float32{2.5, 3.5}, true},
		{"through a wall", [2]float32{2.5, 2.5}, [2]float32{4.5, 2.5}, false},
		{"between diagonal tiles", [2]float32{5.5, 2.5}, [2]float32{6.5, 1.5}, false},
		{"along the floor", [2]float32{0, 1}, [2]float32{3, 1}, true},
		{"a wall's near face", [2]float32{0.5, 2.5}, [2]float32{3, 2.5}, true},
		{"a wall's far face", [2]float32{4.5, 2.5}, [2]float32{3, 2.5}, false},
		{"a torch at a flat angle", [2]float32{0.1, 1.1}, [2]float32{2.5, 0.5}, true},
		{"a door from one side", [2]float32{0.5, 1.5}, [2]float32{3.5, 2.5}, true},
		{"a door from the other", [2]float32{4.5, 3.5}, [2]float32{3.5, 2.5}, true},
		{"deep in a wall", [2]float32{7.5, 2.5}, [2]float32{9.5, 2.5}, false},
		{"the same buried tile", [2]float32{9.2, 2.2}, [2]float32{9.5, 2.5}, true},
		{"outside the map", [2]float32{-50, -1}, [2]float32{50, -1}, true},
		{"from far away", [2]float32{-1e15, 2.5}, [2]float32{4.5, 2.5}, false},
		{"nowhere", [2]float32{nan, 2.5}, [2]float32{0.5, 2.5}, false},
	} {
		s := newScene(t, 0, lineOfSight)
		m := s.newMap(len(rows[0]), len(rows))
		for i, tile := range strings.Join(rows, "") {
			testkit.NoError(t, m.SetSolid(float64(i%len(rows[0])), float64(len(rows)-1-i/len(rows[0])), tile == '#'))
		}
		a, b := components.Position{X: c.a[0], Y: c.a[1]}, components.Position{X: c.b[0], Y: c.b[1]}
		fromA, _ := s.watch(a, 1e18)
		fromB, _ := s.watch(b, 1e18)
		atA, atB := s.spawn(components.NetComponent{}, a), s.spawn(components.NetComponent{}, b)
		if s.views.Update(); fromA.Sees(atB) != c.seen || fromB.Sees(atA) != c.seen {
			t.Errorf("%s: seen is %v one way and %v the other, want %v", c.name, fromA.Sees(atB), fromB.Sees(atA), c.seen)
		}
	}
}

func TestAChunkComesAChunkEarlyWhateverTheWallsAndDoesNotFlicker(t *testing.T) {
	s := newScene(t, 0, lineOfSight)
	m := s.newMap(128, 1)
	testkit.NoError(t, m.SetSolid(70, 0, true))
	chunks, _ := s.config.Maps.Chunks()
	view, eye := s.watch(components.Position{Y: 0.5}, 8)
	for _, at := range []struct {
		x    float32
		seen bool
	}{{55.9, false}, {56, true}, {52.1, true}, {56.5, true}, {51.9, false}, {55, false}} { // The last chunk starts at 96.
		s.Position.Get(eye).X = at.x
		if s.views.Update(); view.Sees(chunks[3]) != at.seen || !s.views.Public(m.Entity()) {
			t.Fatalf("at %v, the chunk is seen: %v, and the map by all: %v", at.x, view.Sees(chunks[3]), s.views.Public(m.Entity()))
		}
	}
}
