package grid

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

type scatter func(r *rand.Rand, i int) (x, y, z float32)

func square(r *rand.Rand, _ int) (x, y, z float32) { return r.Float32() * 1000, r.Float32() * 1000, 0 }

func withOutliers(r *rand.Rand, i int) (x, y, z float32) {
	if i%100 == 0 {
		return (r.Float32() - 0.5) * 1e30, -math.MaxFloat32, 1e9
	}
	return square(r, i)
}

func ground(r *rand.Rand, _ int) (x, y, z float32) {
	return r.Float32() * 1000, r.Float32(), r.Float32() * -1000
}

func tiles(_ *rand.Rand, i int) (x, y, z float32) { return float32(i % 64), float32(i / 64), 0 }

func anyFloat(r *rand.Rand) float32 { return math.Float32frombits(r.Uint32()) }

var scatters = map[string]scatter{
	"square": square, "outliers": withOutliers, "ground": ground, "tiles": tiles,
	"line":      func(r *rand.Rand, _ int) (x, y, z float32) { return 3, 3, r.Float32() * 500 },
	"one place": func(*rand.Rand, int) (x, y, z float32) { return 7, -7, 7 },
	"tiny":      func(r *rand.Rand, _ int) (x, y, z float32) { return r.Float32() * 1e-22, r.Float32() * 1e-22, 0 },
	"far away":  func(r *rand.Rand, _ int) (x, y, z float32) { return 1e8 + r.Float32()*500, r.Float32() * 500, 0 },
	"any bits":  func(r *rand.Rand, _ int) (x, y, z float32) { return anyFloat(r), anyFloat(r), anyFloat(r) },
	"not finite": func(r *rand.Rand, i int) (x, y, z float32) {
		values := []float32{nan, inf, -inf, 0, 1, 2, 3, 4}
		return values[i%8], values[r.IntN(8)], values[r.IntN(8)]
	},
}

func scattered(r *rand.Rand, n int, place scatter) []Point {
	points := make([]Point, n)
	for i := range points {
		x, y, z := place(r, i)
		points[i] = Point{ecs.Entity(i + 1), x, y, z}
	}
	return points
}

func rebuild(g *Grid, points []Point, cellSize float32) {
	g.Reset()
	for _, p := range points {
		g.Add(p)
	}
	g.Build(cellSize)
}

func bruteForce(points []Point, x, y, z, radius float32) (hits []Hit) {
	for _, p := range points {
		exact := math.Hypot(math.Hypot(float64(p.X)-float64(x), float64(p.Y)-float64(y)), float64(p.Z)-float64(z))
		dx, dy, dz := p.X-x, p.Y-y, p.Z-z
		d2 := float32(dx*dx) + float32(dy*dy) + float32(dz*dz)
		within := d2 <= radius*radius
		if radius*radius == inf {
			within = exact <= float64(radius)
		}
		if within && radius >= 0 && exact < math.Inf(1) {
			hits = append(hits, Hit{p.Entity, d2})
		}
	}
	return hits
}

func TestFindsWhatBruteForceFinds(t *testing.T) {
	for name, place := range scatters {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			var g Grid
			for _, n := range []int{700, 0, 1, 2, 40} {
				points := scattered(r, n, place)
				for _, size := range []float32{0, -1, nan, 1e-30, 1, 50, inf} {
					rebuild(&g, points, size)
					if len(g.starts) > 16*700 {
						t.Fatalf("cell size %g made %d cells", size, len(g.starts))
					}
					for i, centre := range scattered(r, 12, place) {
						if i == 1 {
							centre.X -= 1e6
						}
						compareRadii(t, &g, points, centre, anyFloat(r))
					}
				}
			}
		})
	}
}

func compareRadii(t *testing.T, g *Grid, points []Point, at Point, extra float32) {
	t.Helper()
	for _, radius := range []float32{0, 3e-23, 1, 5, 110, 1e6 + 100, 1e19, 1e30, inf, -5, nan, extra} {
		got := g.AppendWithin(nil, at.X, at.Y, at.Z, radius)
		slices.SortFunc(got, func(a, b Hit) int { return cmp.Compare(a.Entity, b.Entity) })
		if want := bruteForce(points, at.X, at.Y, at.Z, radius); !slices.Equal(got, want) {
			t.Fatalf("within %g of %v in %+v: %d hits, want %d", radius, at, g.layout, len(got), len(want))
		}
	}
}

func TestCellsStaySmall(t *testing.T) {
	for _, name := range []string{"square", "outliers", "ground", "tiles", "line"} {
		var g Grid
		rebuild(&g, scattered(rand.New(rand.NewPCG(3, 4)), 8192, scatters[name]), 0)
		for c := range len(g.starts) - 1 {
			if n := g.starts[c+1] - g.starts[c]; n > 200 {
				t.Errorf("%s: a cell holds %d points", name, n)
			}
		}
	}
}

func TestAppendsAfterEarlierHits(t *testing.T) {
	var g Grid
	rebuild(&g, []Point{{1, 3, 4, 0}, {2, 3, 4, 1}}, 0)
	if got := g.AppendWithin([]Hit{{9, 9}}, 0, 0, 0, 5); !slices.Equal(got, []Hit{{9, 9}, {1, 25}}) {
		t.Errorf("got %v", got)
	}
	g.Reset()
	if got := g.AppendWithin(nil, 0, 0, 0, 5); len(got) > 0 {
		t.Errorf("after Reset, got %v", got)
	}
}

// steadyTick returns one tick's work: a rebuild and 500 queries.
func steadyTick() func() {
	points := scattered(rand.New(rand.NewPCG(5, 6)), 10_000, square)
	var g Grid
	var hits []Hit
	return func() {
		rebuild(&g, points, 0)
		for _, p := range points[:500] {
			hits = g.AppendWithin(hits[:0], p.X, p.Y, p.Z, 110)
		}
	}
}

func TestSteadyTickDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(3, steadyTick()); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkTick(b *testing.B) {
	tick := steadyTick()
	for b.Loop() {
		tick()
	}
}
