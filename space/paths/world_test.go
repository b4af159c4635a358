package paths_test

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
	"github.com/tickwire/tickwire/systems"
)

type point = space.Point

func at(x, y float64) point { return point{X: x, Y: y} }

func circle(width float64) components.Collider {
	return components.Collider{Width: float32(width), Group: 1, Hits: -1}
}

func box(width, height float64) components.Collider {
	return components.Collider{Shape: components.BoxCollider, Width: float32(width), Height: float32(height), Group: 1, Hits: -1}
}

// A world is a started room, with simple models of its terrain to check answers against.
type world struct {
	*systems.Room
	t         testing.TB
	plane     space.Plane
	obstacles []ecs.Entity
}

func newWorld(t testing.TB, plane space.Plane) *world {
	w := &world{Room: systems.NewRoom(systems.Config{Plane: plane}), t: t, plane: plane}
	testkit.NoError(t, w.Start())
	return w
}

// drawn returns a world whose map has a solid tile for each #. The last row is y = 0.
func drawn(t testing.TB, rows ...string) *world {
	w := newWorld(t, space.XY)
	w.fill(len(rows[0]), len(rows), func(x, y int) bool { return rows[len(rows)-1-y][x] == '#' })
	return w
}

// scattered returns a world in either plane, whose map has a share of solid tiles.
func scattered(t testing.TB, random *rand.Rand, share float64) *world {
	w := newWorld(t, space.Plane(random.IntN(2)))
	w.fill(8+random.IntN(32), 8+random.IntN(32), func(int, int) bool { return random.Float64() < share })
	return w
}

func (w *world) fill(width, height int, solid func(x, y int) bool) {
	testkit.Must(w.Maps().New(width, height, space.MapOptions{}))
	for i := range width * height {
		if solid(i%width, i/width) {
			w.setSolid(i%width, i/width, true)
		}
	}
}

func (w *world) setSolid(x, y int, solid bool) {
	testkit.NoError(w.t, w.Maps().Current().SetSolid(float64(x), float64(y), solid))
}

func (w *world) position(p point) components.Position { return w.plane.Place(p, components.Position{}) }

func (w *world) placeOf(e ecs.Entity) point { return w.plane.Project(*w.Builtins().Position.Get(e)) }

func (w *world) spawn(p point, values ...any) ecs.Entity {
	return testkit.Must(w.World().Spawn(nil, append(values, w.position(p))...))
}

func (w *world) obstruct(p point, c components.Collider) ecs.Entity {
	w.obstacles = append(w.obstacles, w.spawn(p, c))
	return w.obstacles[len(w.obstacles)-1]
}

// somewhere returns a point on the map or near it.
func (w *world) somewhere(random *rand.Rand) point {
	width, height := w.Maps().Walls().Size()
	return w.plane.Project(w.position(at(random.Float64()*float64(width+6)-3, random.Float64()*float64(height+6)-3)))
}

// path returns a whole way, with its start, or nil.
func (w *world) path(from, to point, radius float64) []point {
	corners := testkit.Must(w.Path(w.position(from), w.position(to), paths.Options{Radius: float32(radius)}))
	if corners == nil {
		return nil
	}
	testkit.Equal(w.t, corners[len(corners)-1], w.position(to))
	way := []point{from}
	for _, corner := range corners {
		way = append(way, w.plane.Project(corner))
	}
	return way
}

func length(way []point) (sum float64) {
	for i := 1; i < len(way); i++ {
		sum += way[i].Minus(way[i-1]).Length()
	}
	return sum
}

// room returns the distance from a point to the nearest wall or obstacle, up to 3. It is negative inside one.
func (w *world) room(p point) float64 {
	least, walls := 3.0, w.Maps().Walls()
	fromBox := func(centre, half point) float64 {
		x, y := math.Abs(p.X-centre.X)-half.X, math.Abs(p.Y-centre.Y)-half.Y
		return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0)
	}
	for i := range 49 {
		if x, y := int(math.Floor(p.X))+i%7-3, int(math.Floor(p.Y))+i/7-3; walls.Solid(x, y) {
			least = min(least, fromBox(at(float64(x)+0.5, float64(y)+0.5), at(0.5, 0.5)))
		}
	}
	for _, e := range w.obstacles {
		if c := w.Builtins().Collider.Get(e); c.Shape == components.BoxCollider {
			least = min(least, fromBox(w.placeOf(e), at(float64(c.Width)/2, float64(c.Height)/2)))
		} else {
			least = min(least, fromBox(w.placeOf(e), point{})-float64(c.Width)/2)
		}
	}
	return least
}

// keepsClear fails unless a way exists and keeps a radius from all walls.
func (w *world) keepsClear(way []point, radius float64) {
	w.t.Helper()
	if way == nil {
		w.t.Fatal("there is no way")
	}
	for i := 1; i < len(way); i++ {
		leg := way[i].Minus(way[i-1])
		if w.Maps().Walls().Blocks(way[i-1], way[i]) {
			w.t.Fatalf("leg %d of %v crosses a wall", i, way)
		}
		for gone := 0.0; gone < leg.Length(); {
			p := way[i-1].Plus(leg.Times(gone / leg.Length()))
			spare := w.room(p) - radius
			if spare < -0.001 {
				w.t.Fatalf("%v, on leg %d of %v, is %v from a wall and not %v", p, i, way, w.room(p), radius)
			}
			gone += max(spare, 0.05)
		}
	}
}

type tile struct{ x, y int }

func tileOf(p point) tile { return tile{int(math.Floor(p.X)), int(math.Floor(p.Y))} }

type queued struct {
	tile
	distance float64
}

type queue []queued

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].distance < q[j].distance }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(item any)     { *q = append(*q, item.(queued)) }
func (q *queue) Pop() (item any) {
	item, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return item
}

// dijkstra returns the lengths of the shortest ways on the grid for a square of some tiles across, up to a margin
// around the map. A square is named by its first tile. Diagonal steps cut no corner.
func (w *world) dijkstra(from tile, across, margin int) map[tile]float64 {
	walls := w.Maps().Walls()
	width, height := walls.Size()
	open := func(x, y int) bool {
		for i := range across * across {
			if walls.Solid(x+i%across, y+i/across) {
				return false
			}
		}
		return min(x, y) >= -margin && x < width+margin && y < height+margin
	}
	distances := map[tile]float64{}
	for q := (queue{{from, 0}}); len(q) > 0; {
		v := heap.Pop(&q).(queued)
		if _, done := distances[v.tile]; done || !open(v.x, v.y) {
			continue
		}
		distances[v.tile] = v.distance
		for i := range 9 {
			next := tile{v.x + i%3 - 1, v.y + i/3 - 1}
			if _, done := distances[next]; !done && open(next.x, v.y) && open(v.x, next.y) {
				heap.Push(&q, queued{next, v.distance + math.Hypot(float64(i%3-1), float64(i/3-1))})
			}
		}
	}
	return distances
}
