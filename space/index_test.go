package space_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

// An indexFixture is a world of random objects, with an index and the brute-force models of its answers.
type indexFixture struct {
	*testing.T
	*components.Builtins
	rng   *rand.Rand
	world *ecs.World
	maps  *space.Maps
	index *space.Index
	plane space.Plane
	side  float64 // most objects are in a square of this size
	all   []ecs.Entity
	hits  int
}

func newIndexFixture(t *testing.T, seed uint64, objects int, side float64) *indexFixture {
	f := &indexFixture{T: t, rng: rand.New(rand.NewPCG(seed, 1)), world: ecs.NewWorld(ecs.Config{}), plane: space.Plane(seed % 2), side: side}
	f.Builtins, f.maps = components.Register(f.world), space.NewMaps(f.world)
	f.index = space.NewIndex(f.maps, f.plane, f.Position, f.Collider)
	for range objects {
		f.spawn()
	}
	return f
}

func (f *indexFixture) somewhere() components.Position {
	scale := f.side
	if f.rng.IntN(50) == 0 {
		scale *= -1e4
	}
	at := space.Point{X: f.rng.Float64() * scale, Y: f.rng.Float64() * scale}
	if f.rng.IntN(3) == 0 { // Whole numbers make ties.
		at = space.Point{X: math.Round(at.X), Y: math.Round(at.Y)}
	}
	height := float32(f.rng.IntN(2))
	return f.plane.Place(at, components.Position{Y: height, Z: height})
}

func (f *indexFixture) someCollider() components.Collider {
	size := func() float32 { return 0.1 / (0.003 + f.rng.Float32()) }
	return components.Collider{Shape: components.ColliderShape(f.rng.IntN(2)), Width: size(), Height: size(), Response: components.Response(f.rng.IntN(4))}
}

func (f *indexFixture) spawn() {
	values := []any{f.somewhere(), f.someCollider(), components.Health{}}
	store := f.world.Store([]string{ecs.MainStore, "other"}[f.rng.IntN(2)])
	e, err := f.world.Journal().Spawn(store, nil, values[:1+f.rng.IntN(3)]...)
	testkit.NoError(f, err)
	f.all = append(f.all, e)
}

// someEntity prefers the latest, so that one entity meets several edits.
func (f *indexFixture) someEntity() ecs.Entity {
	return f.all[len(f.all)-1-f.rng.IntN(1+f.rng.IntN(min(len(f.all), 30)))]
}

func (f *indexFixture) someFilter() (filter space.Filter) {
	health := []*ecs.Component{f.Health.Component()}
	switch f.rng.IntN(6) {
	case 0:
		filter.With = health
	case 1:
		filter.Without, filter.Ignore = health, f.someEntity()
	case 2:
		filter.Store = f.world.Store(ecs.MainStore)
	}
	return filter
}

func (f *indexFixture) selected(filter space.Filter, with ...*ecs.Component) []ecs.Entity {
	filter.With = slices.Concat(filter.With, with)
	return slices.DeleteFunc(f.world.Query(filter.Filter).AppendEntities(nil), func(e ecs.Entity) bool { return e == filter.Ignore })
}

func (f *indexFixture) someLength() float64 {
	return []float64{0, 2, f.rng.Float64() * f.side, math.Inf(1)}[f.rng.IntN(4)]
}

func (f *indexFixture) checkNeighbours() {
	at, radius, filter := f.somewhere(), float32(f.someLength()), f.someFilter()
	distance2 := func(e ecs.Entity) float32 {
		p := f.Position.Get(e)
		return float32((p.X-at.X)*(p.X-at.X)) + float32((p.Y-at.Y)*(p.Y-at.Y)) + float32((p.Z-at.Z)*(p.Z-at.Z))
	}
	want := slices.DeleteFunc(f.selected(filter, f.Position.Component()), func(e ecs.Entity) bool { return distance2(e) > radius*radius })
	slices.SortFunc(want, func(a, b ecs.Entity) int { return cmp.Or(cmp.Compare(distance2(a), distance2(b)), cmp.Compare(a, b)) })
	if got := f.index.Places().AppendNear(nil, at, radius, filter); !slices.Equal(got, want) {
		f.Fatalf("within %v of %v: got %v, want %v", radius, at, got, want)
	}
	testkit.Equal(f, f.index.Places().Nearest(at, radius, filter), append(want, ecs.None)[0])
}

// entry is the model of a ray against one collider. from is relative to its centre, and d is 1 long.
func entry(c *components.Collider, from, d space.Point) (distance float64, normal space.Point) {
	distance = math.Inf(1)
	w, h := float64(c.Width)/2, float64(c.Height)/2
	if c.Shape == components.CircleCollider {
		ahead, aside := -from.Dot(d), from.X*d.Y-from.Y*d.X
		if from.Length() > w && ahead > 0 && math.Abs(aside) < w {
			distance = ahead - math.Sqrt(w*w-aside*aside)
		}
		return distance, from.Plus(d.Times(distance)).Times(1 / w)
	}
	for _, n := range []space.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		t := (math.Abs(n.X)*w + math.Abs(n.Y)*h - from.Dot(n)) / d.Dot(n)
		at := from.Plus(d.Times(t))
		if d.Dot(n) < 0 && t >= 0 && (n.X != 0 && math.Abs(at.Y) <= h || n.Y != 0 && math.Abs(at.X) <= w) {
			distance, normal = t, n
		}
	}
	return distance, normal
}

func (f *indexFixture) checkRay() {
	from, distance, filter := f.plane.Project(f.somewhere()), f.someLength(), f.someFilter()
	direction := space.Point{X: f.rng.NormFloat64(), Y: f.rng.NormFloat64()}
	if at := f.Position.Get(f.someEntity()); at != nil && f.rng.IntN(2) == 0 {
		direction = f.plane.Project(*at).Minus(from).Plus(direction.Times(0.1))
	} else if f.rng.IntN(3) == 0 {
		direction = []space.Point{{X: 3}, {X: -1}, {Y: 1}, {Y: -0.1}}[f.rng.IntN(4)]
	}
	unit := direction.Times(1 / direction.Length())
	want := space.Hit{Distance: math.Inf(1)}
	if wall, found := f.maps.Walls().Raycast(from, direction, math.Inf(1)); found {
		want = space.Hit{Entity: f.maps.Current().Entity(), Normal: wall.Normal, Distance: wall.Time * direction.Length()}
	}
	for _, e := range f.selected(filter, f.Position.Component(), f.Collider.Component()) {
		c := f.Collider.Get(e)
		if d, normal := entry(c, from.Minus(f.plane.Project(*f.Position.Get(e))), unit); d < want.Distance && c.Response != components.Pass {
			want = space.Hit{Entity: e, Normal: normal, Distance: d}
		}
	}
	if want.Distance > distance || want.Entity == ecs.None {
		want = space.Hit{}
	} else {
		want.Position = from.Plus(unit.Times(want.Distance))
		f.hits++
	}
	got, found := f.index.Obstacles().Raycast(from, direction, distance, filter)
	off := math.Abs(got.Distance-want.Distance) + got.Position.Minus(want.Position).Length() + got.Normal.Minus(want.Normal).Length()
	if found != (want.Entity != ecs.None) || got.Entity != want.Entity || !(off < 1e-5) {
		f.Fatalf("from %v along %v for %v: got %+v, want %+v", from, direction, distance, got, want)
	}
}

func TestQuestionsAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(12) {
		f := newIndexFixture(t, seed, []int{1, 40, 600}[seed%3], 60)
		if seed >= 6 {
			m, err := f.maps.New(50, 40, space.MapOptions{})
			testkit.NoError(t, err)
			for range 60 {
				testkit.NoError(t, m.SetSolid(f.rng.Float64()*50, f.rng.Float64()*40, true))
			}
		}
		for range 300 {
			f.checkNeighbours()
			for range 4 {
				f.checkRay()
			}
		}
		if seed%3 > 0 && f.hits < 30 {
			t.Errorf("seed %d: only %d rays hit", seed, f.hits)
		}
	}
}

// run acts like one command. It edits and asks, ends by moving things, and may be undone.
func (f *indexFixture) run() {
	journal, undone, reports := f.world.Journal(), f.rng.IntN(3) == 0, f.rng.IntN(2) == 0
	journal.Begin()
	for range f.rng.IntN(8) {
		switch e := f.someEntity(); f.rng.IntN(7) {
		case 0, 1:
			f.spawn()
		case 2:
			journal.Despawn(e)
		case 3:
			journal.Remove(e, []*ecs.Component{f.Position.Component(), f.Collider.Component()}[f.rng.IntN(2)])
		case 4:
			if !undone && f.world.Alive(e) && !f.Position.Has(e) {
				testkit.NoError(f, f.Position.Add(e, f.somewhere()))
			} else if !undone && f.world.Alive(e) && !f.Collider.Has(e) {
				testkit.NoError(f, f.Collider.Add(e, f.someCollider()))
			}
		case 5:
			f.checkNeighbours()
		default:
			f.checkRay()
		}
	}
	if undone {
		journal.Undo()
		f.index.EndRun(false)
		return
	}
	journal.Commit()
	if e := f.someEntity(); f.Position.Has(e) {
		if *f.Position.Get(e) = f.somewhere(); reports {
			f.Position.Component().NoteWrite(e)
		}
	}
	if e := f.someEntity(); f.Collider.Has(e) {
		if *f.Collider.Get(e) = f.someCollider(); reports {
			f.Collider.Component().NoteWrite(e)
		}
	}
	f.index.EndRun(reports)
}

func TestQuestionsFollowEditsAndUndos(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f := newIndexFixture(t, seed, 20, 8)
			for i := range 300 {
				if f.run(); i%100 == 0 {
					f.index.Expire(false)
				}
			}
		})
	}
}

func TestQuestionsCostByWhatIsCloseBy(t *testing.T) {
	f := newIndexFixture(t, 0, 0, 0)
	for i := range 300 * 300 {
		_, err := f.world.Spawn(nil, components.Position{X: float32(i % 300 * 3), Y: float32(i / 300 * 3)}, components.Collider{Width: 1})
		testkit.NoError(t, err)
	}
	// Neither an outlier nor one huge collider may coarsen the index.
	_, err := f.world.Spawn(nil, components.Position{X: 1e9, Y: -1e9}, components.Collider{Width: 1e6})
	testkit.NoError(t, err)
	places, obstacles, endless := f.index.Places(), f.index.Obstacles(), math.Inf(1)
	if e := places.Nearest(components.Position{X: 451, Y: 451}, float32(endless), space.Filter{}); e == ecs.None || places.Work() > 50 {
		t.Errorf("Nearest examined %d things to find %v", places.Work(), e)
	}
	far, rare := f.world.EntityAt(1), space.Filter{Filter: ecs.NewFilter(f.world, ecs.With[components.Health]())}
	testkit.NoError(t, f.Health.Add(far, components.Health{}))
	if e := places.Nearest(components.Position{X: 451, Y: 451}, float32(endless), rare); e != far || places.Work() > 50 {
		t.Errorf("Nearest examined %d things to find %v, the only one of its kind", places.Work(), e)
	}
	if _, found := obstacles.Raycast(space.Point{X: 451, Y: 451}, space.Point{X: 1, Y: 1}, endless, space.Filter{}); !found || obstacles.Work() > 50 {
		t.Errorf("a ray that hits at once examined %d things", obstacles.Work())
	}
	if _, found := obstacles.Raycast(space.Point{X: -1e20, Y: 451.5}, space.Point{X: 1}, endless, space.Filter{}); found {
		t.Error("a ray between two rows hit")
	}
	if _, found := obstacles.Raycast(space.Point{X: -1e6, Y: 451.5}, space.Point{X: 1}, endless, space.Filter{}); found || obstacles.Work() > 2000 {
		t.Errorf("a ray between two rows examined %d things", obstacles.Work())
	}
}

func TestARayDoesNotSlipBetweenTwoBoxes(t *testing.T) {
	f := newIndexFixture(t, 0, 0, 0)
	for _, y := range []float32{0, 1} {
		e, err := f.world.Spawn(nil, components.Position{X: 5, Y: y}, components.Collider{Shape: components.BoxCollider, Width: 1, Height: 1})
		testkit.NoError(t, err)
		f.all = append(f.all, e)
	}
	hit, _ := f.index.Obstacles().Raycast(space.Point{Y: 0.5}, space.Point{X: 1e-300}, 4.5, space.Filter{})
	testkit.Equal(t, hit, space.Hit{Entity: f.all[0], Position: space.Point{X: 4.5, Y: 0.5}, Normal: space.Point{X: -1}, Distance: 4.5})
}
