package space

import (
	"math"
	"math/rand/v2"
	"testing"
)

func scatteredWalls(rng *rand.Rand, width, height int, share float64) *Walls {
	w := new(Walls)
	w.reset(width, height)
	for i := range width * height {
		w.set(i%width, i/width, rng.Float64() < share)
	}
	return w
}

// firstWallTime is the model of Raycast. It tries every tile, seam and corner of the map.
func firstWallTime(w *Walls, from, d Point) float64 {
	first := math.Inf(1)
	// through gives the times at which the ray is in a closed rectangle.
	through := func(x0, y0, x1, y1 int) (enter, leave float64) {
		enterX, leaveX := timesBetween(from.X, d.X, float64(x0), float64(x1))
		enterY, leaveY := timesBetween(from.Y, d.Y, float64(y0), float64(y1))
		return max(enterX, enterY, 0), min(leaveX, leaveY)
	}
	inside := func(x0, y0, x1, y1 int) {
		grazes := d.X == 0 && (from.X == float64(x0) || from.X == float64(x1)) || d.Y == 0 && (from.Y == float64(y0) || from.Y == float64(y1))
		if enter, leave := through(x0, y0, x1, y1); enter < leave && !grazes {
			first = min(first, enter)
		}
	}
	for y := range w.height {
		for x := range w.width {
			if w.Solid(x, y) {
				inside(x, y, x+1, y+1)
				if w.Solid(x+1, y) {
					inside(x, y, x+2, y+1)
				}
				if w.Solid(x, y+1) {
					inside(x, y, x+1, y+2)
				}
			}
			if w.Solid(x, y) && w.Solid(x-1, y-1) || w.Solid(x-1, y) && w.Solid(x, y-1) {
				if enter, leave := through(x, y, x, y); enter == leave && enter > 0 {
					first = min(first, enter)
				}
			}
		}
	}
	return first
}

func TestTileRaysAgreeWithTryingEveryTile(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		w, left := scatteredWalls(rng, 1+rng.IntN(12), 1+rng.IntN(12), rng.Float64()/2), 0.0
		if round%5 == 0 { // These rays go far, and from one word of the walls into the next.
			w, left = scatteredWalls(rng, 75, 14, 0.03), 58
		}
		number := func(low, high float64) float64 {
			n := low + rng.Float64()*(high-low)
			if round%2 == 0 { // Halves put many rays on edges and through corners.
				n = math.Round(n*2) / 2
			}
			return n
		}
		for range 500 {
			from, d, limit := Point{left + number(-5, 17), number(-5, 17)}, Point{number(-2, 2), number(-2, 2)}, number(0, 20)
			if d == (Point{}) {
				continue
			}
			want := firstWallTime(w, from, d)
			hit, found := w.Raycast(from, d, limit)
			if found != (want <= limit) || found && hit.Time != want {
				t.Fatalf("round %d: from %v along %v for %v: got %+v, %v; want the time %v", round, from, d, limit, hit, found, want)
			}
			if !found {
				continue
			}
			astray := math.Hypot(from.X+d.X*want-hit.Point.X, from.Y+d.Y*want-hit.Point.Y)
			if astray > 1e-9 || hit.Normal.X*d.X+hit.Normal.Y*d.Y >= 0 || math.Hypot(hit.Normal.X, hit.Normal.Y) != 1 {
				t.Fatalf("round %d: from %v along %v: got %+v", round, from, d, hit)
			}
		}
	}
}

func TestTileRaysFromAfarAndWithoutEnd(t *testing.T) {
	w := new(Walls)
	w.reset(8, 8)
	w.set(3, 3, true)
	w.set(5, 3, true)
	endless := math.Inf(1)
	for _, far := range []float64{10, 1e9, 1e15, 1e17, 1e38, 1e300} {
		for _, speed := range []float64{1, 0.3, 7} {
			if hit, _ := w.Raycast(Point{-far, 3.5}, Point{speed, 0}, endless); hit.Point != (Point{3, 3.5}) || hit.Normal != (Point{-1, 0}) {
				t.Errorf("from %v to the left: %+v", far, hit)
			}
			if hit, _ := w.Raycast(Point{5.5, far}, Point{0, -speed}, endless); hit.Point != (Point{5.5, 4}) || hit.Normal != (Point{0, 1}) {
				t.Errorf("from %v above: %+v", far, hit)
			}
		}
	}
	for _, ray := range [][2]Point{
		{{0.5, 0.5}, {1, 0}}, {{1, 1}, {0, 1}}, {{-1e30, 3.5}, {-1, 0}},
		{{3.5, 3.5}, {}}, {{math.NaN(), 3.5}, {1, 0}}, {{0, 3.5}, {endless, 0}},
	} {
		if hit, found := w.Raycast(ray[0], ray[1], endless); found {
			t.Errorf("%v hit %+v", ray, hit)
		}
	}
	if w.Blocks(Point{4, 3.5}, Point{5, 3.5}) || !w.Blocks(Point{4, 3.5}, Point{5.01, 3.5}) {
		t.Error("a wall must block only what lies beyond its face")
	}
}
