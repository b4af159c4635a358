package paths_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func (w *world) seekTo(p point, speed float64) components.Seek {
	goal := w.position(p)
	return components.Seek{X: goal.X, Y: goal.Y, Z: goal.Z, Speed: float32(speed)}
}

func (w *world) tick(ticks int) {
	for range ticks {
		testkit.NoError(w.t, w.Tick())
	}
}

// follow ticks until a seeker has stood for three ticks, and returns its places.
func (w *world) follow(seeker ecs.Entity) []point {
	w.t.Helper()
	track, speed := []point{w.placeOf(seeker)}, float64(w.Builtins().Seek.Get(seeker).Speed)
	for still := 0; still < 3; {
		w.tick(1)
		last, now := track[len(track)-1], w.placeOf(seeker)
		if now.Minus(last).Length() > speed*w.Now().Delta64+0.01 || len(track) > 5000 {
			w.t.Fatalf("the seeker is too fast or never stops: it has come to %v by %v", now, track[max(len(track)-8, 0):])
		}
		if still++; now != last {
			still, track = 0, append(track, now)
		}
	}
	return track
}

// reaches fails unless a seeker comes to rest at a point, by a way that is no longer than a limit.
func (w *world) reaches(seeker ecs.Entity, goal point, limit float64) []point {
	w.t.Helper()
	track := w.follow(seeker)
	if end := track[len(track)-1]; end.Minus(goal).Length() > 0.001 || length(track) > limit {
		w.t.Fatalf("from %v, the seeker %v has come to %v after %v, and not to %v after %v at most",
			track[0], w.Builtins().Collider.Get(seeker), end, length(track), goal, limit)
	}
	testkit.Equal(w.t, *w.Builtins().Velocity.Get(seeker), components.Velocity{})
	return track
}

func TestSeekersArriveByShortWaysOrStandStill(t *testing.T) {
	arrivals := 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 5))
		width := []float64{0, 0.4, 0.9, 1, 1, 1.6, 2}[seed%7]
		across := max(int(math.Ceil(width)), 1)
		w := scattered(t, random, 0.3/float64(across*across))
		middle := func(c tile) point { return at(float64(c.x)+float64(across)/2, float64(c.y)+float64(across)/2) }
		to := tileOf(w.roomyPlace(random, 1.5*float64(across-1)))
		shortest := w.dijkstra(to, across, 6)
		for i := 0; i < 3 && len(shortest) > 0; i++ {
			from := w.roomyPlace(random, width*0.71)
			parts := []any{w.seekTo(middle(to), []float64{7, 23, 200}[i])}
			if width > 0 {
				parts = append(parts, []components.Collider{circle(width), box(width, width)}[random.IntN(2)])
			}
			seeker := w.spawn(from, parts...)
			if least, exists := shortest[tileOf(from.Minus(at(0.5, 0.5).Times(float64(across-1))))]; exists {
				w.keepsClear(w.reaches(seeker, middle(to), 1.02*least+1.5), width/2)
				arrivals++
			} else {
				testkit.Equal(t, len(w.follow(seeker)), 1)
			}
			w.World().Despawn(seeker)
		}
	}
	if arrivals < 300 {
		t.Fatalf("only %d seekers had a way", arrivals)
	}
}

func TestSeekersFindTheirWayAmongColliders(t *testing.T) {
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 6))
		w := scattered(t, random, 0.1*float64(seed%2))
		w.clutter(random)
		if seed%4 == 0 {
			w.fill(1, 1, func(int, int) bool { return false })
			w.clutter(random)
		}
		width := 0.2 + random.Float64()
		for i := range 3 {
			from, to := w.roomyPlace(random, width*0.71), w.roomyPlace(random, width*0.71)
			if way := w.path(from, to, width*0.71); way != nil {
				seeker := w.spawn(from, w.seekTo(to, []float64{7, 23, 200}[i]), []components.Collider{circle(width), box(width, width)}[random.IntN(2)])
				w.keepsClear(w.reaches(seeker, to, 1.25*length(way)+2), width/2)
				w.World().Despawn(seeker)
			}
		}
	}
}

var twoRooms = []string{
	"###########",
	"#....#....#",
	"#.........#",
	"#....#....#",
	"#....#....#",
	"#....#....#",
	"###########",
}

func TestASeekerComesToRestBesideAGoalThatItCannotStandOn(t *testing.T) {
	for _, shape := range []components.Collider{circle(0.8), box(1, 1)} {
		w := drawn(t, twoRooms...)
		track := w.follow(w.spawn(at(2, 2), shape, w.seekTo(at(6.01, 1.01), 6)))
		testkit.Equal(t, tileOf(track[len(track)-1]), tile{6, 1})

		tower := w.obstruct(at(8.5, 3), box(2, 2))
		track = w.follow(w.spawn(at(2, 2), shape, components.Seek{Target: tower, Speed: 6}))
		if gap := w.room(track[len(track)-1]); gap > 0.51 || track[len(track)-1].X < 6.9 {
			t.Errorf("the seeker stops at %v, short of the tower", track[len(track)-1])
		}
	}
}

func TestASlowSeekerEntersACorridorAsWideAsItself(t *testing.T) {
	for off := 1e-6; off < 0.5; off *= 4 {
		w := drawn(t, twoRooms...)
		w.reaches(w.spawn(at(4.3, 4.5-off), box(1, 1), w.seekTo(at(6.5, 4.5), 0.5)), at(6.5, 4.5), 2.6)
	}
}

// Each seeker is despawned when it is near the goal, to make room for the next. Boxes have no round corners to slide
// past each other on, and need a door that is half as wide again as they are.
func TestACrowdJostlesThroughADoor(t *testing.T) {
	for i := range 48 {
		width, speed := 1-0.06*float64(i%8), float64(2+i/16*3)
		shape := []components.Collider{circle(width), box(width-0.36, width-0.36)}[i/8%2]
		if shape.Width == 1 {
			continue // A crowd of circles that fit the door exactly can jam too.
		}
		w := drawn(t, twoRooms...)
		if i%3 == 0 {
			w.obstruct(at(7.5, 3.4), circle(0.8))
		}
		goal := at(8.5, 1.5)
		var crowd []ecs.Entity
		for i := range 12 {
			crowd = append(crowd, w.spawn(at(1.5+float64(i%3), 1.5+float64(i/3)), shape, w.seekTo(goal, speed)))
		}
		for ticks := 0; len(crowd) > 0; ticks++ {
			w.tick(1)
			if ticks == 2000 {
				t.Errorf("%d seekers %v of speed %v are stuck, one of them at %v", len(crowd), shape, speed, w.placeOf(crowd[0]))
				break
			}
			crowd = slices.DeleteFunc(crowd, func(e ecs.Entity) bool {
				isThere := w.placeOf(e).Minus(goal).Length() < 1
				if isThere {
					w.World().Despawn(e)
				}
				return isThere
			})
		}
	}
}

func TestSeekersThatMeetHeadOnPassEachOther(t *testing.T) {
	for i := range 48 {
		w := newWorld(t, space.Plane(i%2))
		shape, speed := []components.Collider{circle(1), box(1, 1), box(0.6, 2)}[i/2%3], []float64{1, 4, 30, 4}[i/6%4]
		west, east := at(0.5, 0.5), at(8.5, 0.5)
		start, goal := east, west
		if i >= 24 { // The second seeker stands at its goal, halfway.
			start, goal = at(4.5, 0.5), at(4.5, 0.5)
		}
		first, second := w.spawn(west, shape, w.seekTo(east, speed)), w.spawn(start, shape, w.seekTo(goal, []float64{speed, 2}[i/18%2]))
		w.tick(600)
		if w.placeOf(first).Minus(east).Length() > 0.001 || w.placeOf(second).Minus(goal).Length() > 0.001 {
			t.Errorf("case %d: the seekers %v are at %v and %v", i, shape, w.placeOf(first), w.placeOf(second))
		}
	}
}

func TestSeekersOfEachOtherStayFaceToFace(t *testing.T) {
	w := newWorld(t, space.XY)
	first := w.spawn(at(0, 0), circle(1), components.Seek{Speed: 4})
	w.Builtins().Seek.Get(first).Target = w.spawn(at(5, 0), circle(1), components.Seek{Target: first, Speed: 4})
	w.tick(60)
	testkit.Equal(t, w.placeOf(first).Minus(at(2, 0)).Length() < 0.01, true)
}

func TestAWayGoesRoundAPushColliderWhileItRests(t *testing.T) {
	w := newWorld(t, space.XY)
	shape := box(1, 6)
	shape.Response = components.Push
	door := w.spawn(at(5, 0), shape, components.Velocity{Z: 1})
	testkit.Equal(t, length(w.path(at(0, 0), at(10, 0), 0.5)) > 11, true)
	w.reaches(w.spawn(at(0, 0), circle(1), w.seekTo(at(10, 0), 5)), at(10, 0), 14)
	w.Builtins().Velocity.Get(door).Y = 1
	testkit.Equal(t, length(w.path(at(0, 0), at(10, 0), 0.5)), 10)
}

func TestAChangedTileCountsInTheNextTick(t *testing.T) {
	w := drawn(t, twoRooms...)
	target := w.spawn(at(8.5, 1.5))
	seeker := w.spawn(at(2.5, 1.5), components.Seek{Target: target, Speed: 3})
	velocity := func() components.Velocity {
		w.tick(1)
		return *w.Builtins().Velocity.Get(seeker)
	}
	testkit.Equal(t, velocity().Y > 0, true)
	w.setSolid(5, 4, true)
	testkit.Equal(t, velocity(), components.Velocity{})
	w.setSolid(5, 1, false)
	testkit.Equal(t, velocity().X > 2.9, true)
	w.World().Despawn(target)
	testkit.Equal(t, velocity(), components.Velocity{})
}

func TestASeekerGoesOnlyRoundWhatItsMasksMeet(t *testing.T) {
	w := drawn(t, twoRooms...)
	gate, ghost, guard := box(1, 1), circle(0.5), circle(0.5)
	gate.Group, ghost.Hits, guard.Hits = 2, 2, 1
	w.spawn(at(5.5, 4.5), gate)
	from, to := at(2.5, 1.5), at(8.5, 1.5)
	for _, c := range []struct {
		collider components.Collider
		limit    float64
	}{{ghost, 6.01}, {guard, 11}} {
		seeker := w.spawn(from, c.collider, w.seekTo(to, 9))
		w.reaches(seeker, to, c.limit)
		w.World().Despawn(seeker)
	}
	testkit.Equal(t, len(w.follow(w.spawn(from, circle(0.5), w.seekTo(to, 9)))), 1)
}

func TestSeekLeavesTheThirdAxisAloneAndStandsOnBadNumbers(t *testing.T) {
	w := newWorld(t, space.XZ)
	nan := float32(math.NaN())
	for seek, want := range map[*components.Seek]components.Velocity{
		{X: 30, Y: 99, Z: 40, Speed: 5}: {X: 3, Y: -2, Z: 4},
		{X: nan, Speed: 5}:              {Y: -2},
		{X: 30, Speed: nan}:             {Y: -2},
		{X: 30, Speed: -1}:              {Y: -2},
	} {
		e := w.spawn(point{}, *seek, components.Velocity{X: 1, Y: -2})
		w.tick(1)
		testkit.Equal(t, *w.Builtins().Velocity.Get(e), want)
	}
	w.reaches(w.spawn(point{}, w.seekTo(at(3, 0), math.Inf(1))), at(3, 0), 3.001)
}

// The twin's caches are new in each tick, and its seekers are in another order.
func TestVelocitiesFollowFromThePresentComponentsAlone(t *testing.T) {
	for seed := range uint64(6) {
		build := func() (*world, *rand.Rand) {
			random := rand.New(rand.NewPCG(seed, 7))
			w := scattered(t, random, 0.25)
			if seed%2 == 0 {
				w.clutter(random)
			}
			return w, random
		}
		w, random := build()
		targets := []ecs.Entity{w.spawn(w.somewhere(random)), w.spawn(w.somewhere(random))}
		var seekers []ecs.Entity
		for i := range 30 {
			ghost := circle(0.3 * float64(1+i%4))
			ghost.Response = components.Pass
			seekers = append(seekers, w.spawn(w.somewhere(random), ghost, components.Seek{Target: targets[i%2], Speed: 9}))
		}
		for range 15 {
			*w.Builtins().Position.Get(targets[0]) = w.position(w.placeOf(targets[0]).Plus(at(0.3, 0.1)))
			twin, _ := build()
			twins := map[ecs.Entity]ecs.Entity{}
			for _, e := range slices.Backward(seekers) {
				twins[e] = twin.spawn(w.placeOf(e), *w.Builtins().Collider.Get(e), twin.seekTo(w.placeOf(w.Builtins().Seek.Get(e).Target), 9))
			}
			w.tick(1)
			twin.tick(1)
			for e, other := range twins {
				testkit.Equal(t, *w.Builtins().Velocity.Get(e), *twin.Builtins().Velocity.Get(other))
			}
		}
	}
}

func TestAChaseThatIsRestoredInEachTickRunsTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	w := scattered(t, random, 0.2)
	w.obstruct(w.somewhere(random), circle(3))
	all := []ecs.Entity{w.spawn(w.roomyPlace(random, 0.5), w.seekTo(w.roomyPlace(random, 0.5), 5))}
	for i := range 20 {
		all = append(all, w.spawn(w.roomyPlace(random, 0.5), circle(0.6), components.Seek{Target: all[i%2*i], Speed: 8}))
	}
	for tick := range 40 {
		if w.setSolid(tick%8, 4, tick%3 == 0); tick == 20 {
			w.World().Despawn(all[3])
			all = slices.Delete(all, 3, 4)
		}
		restored := &world{Room: systems.NewRoom(w.Config()), t: t, plane: w.plane}
		testkit.NoError(t, systems.Restore(restored.Room, w.AppendState(nil), false))
		w.tick(1)
		restored.tick(1)
		for _, e := range all {
			testkit.Equal(t, restored.placeOf(e), w.placeOf(e))
		}
	}
}

func TestNearAndClosedInSeekersCostLittleOfALargeMap(t *testing.T) {
	w := newWorld(t, space.XY)
	w.fill(1024, 1024, func(x, y int) bool { return x%32 == 10 && y%32 > 6 && y%32 < 14 })
	for _, c := range []tile{{499, 500}, {501, 500}, {500, 499}, {500, 501}} {
		w.setSolid(c.x, c.y, true)
	}
	var seekers []ecs.Entity
	for i := range 1024 {
		from := at(float64(i%32*32+7), float64(i/32*32+10))
		seekers = append(seekers, w.spawn(from, w.seekTo(from.Plus(at(6, 0)), 30)))
		w.spawn(at(500.5, 500.5), w.seekTo(from, 30))
	}
	if bytes := allocated(func() { w.tick(15) }); bytes > 24<<20 { // A whole field is 4 MiB.
		t.Errorf("the ticks allocated %d bytes", bytes)
	}
	for _, e := range seekers {
		testkit.Equal(t, w.placeOf(e).X, float64(w.Builtins().Seek.Get(e).X))
	}
}

func TestASeekerCrossesMoreGroundThanAFieldCovers(t *testing.T) {
	w := newWorld(t, space.XY)
	for x := 0.0; x <= 6000; x += 1500 {
		w.obstruct(at(x, 0), box(2, 6))
	}
	w.keepsClear(w.reaches(w.spawn(at(-5, 0), circle(1), w.seekTo(at(6005, 0), 600)), at(6005, 0), 6100), 0.5)
}

func TestAGamesOwnSystemReplacesSeek(t *testing.T) {
	w := &world{Room: systems.NewRoom(systems.Config{}), t: t}
	testkit.NoError(t, w.AddSystem(systems.Func("seek", func(*systems.Tick) error { return nil })))
	testkit.NoError(t, w.Start())
	testkit.DeepEqual(t, w.ReplacedSystems(), []string{"seek"})
	testkit.Equal(t, len(w.follow(w.spawn(point{}, w.seekTo(at(1, 1), 5)))), 1)
}
