package systems_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// scanNear is the model of AppendNear for positions on the x axis.
func scanNear(places map[ecs.Entity]float32, x, radius float32) (found []ecs.Entity) {
	distance := func(e ecs.Entity) float32 { return max(places[e]-x, x-places[e]) }
	for e := range places {
		if distance(e) <= radius {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b ecs.Entity) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b)) })
	return found
}

func TestAppendNearFindsSpawnsAndWhatEarlierRunsMoved(t *testing.T) {
	g, rng := newGame(t, systems.Config{}), rand.New(rand.NewPCG(1, 2))
	world, positions, places := g.World(), g.Builtins().Position, map[ecs.Entity]float32{}
	somewhere := func() float32 { return float32(rng.IntN(40)) }
	all, looks := []ecs.Entity{g.Spawn()}, 0
	look := func() {
		x := somewhere()
		alike(t, g.AppendNear(nil, position{X: x}, 6), scanNear(places, x, 6))
		looks++
	}
	template, err := world.NewTemplate(ecs.MainStore, position{})
	testkit.NoError(t, err)
	edit := func() error {
		for range 6 {
			switch e, x := all[rng.IntN(len(all))], somewhere(); rng.IntN(7) {
			case 0:
				e = g.Spawn(position{X: x})
				all, places[e] = append(all, e), x
			case 1:
				testkit.NoError(t, world.SpawnBatch(template, 2, func(b ecs.Batch) {
					for i, e := range b.Entities() {
						all, places[e], positions.Batch(b)[i].X = append(all, e), x, x
					}
				}))
			case 2:
				world.Despawn(e)
				delete(places, e)
			case 3:
				positions.Remove(e)
				delete(places, e)
			case 4:
				if !positions.Has(e) && positions.Add(e, position{X: x}) == nil {
					places[e] = x
				}
			default:
				look()
			}
		}
		if e := all[len(all)-1-rng.IntN(min(len(all), 5))]; positions.Has(e) {
			places[e] = somewhere()
			positions.Get(e).X = places[e]
		}
		return nil
	}
	g.command("edit", func(ecs.Entity) error { return edit() })
	g.On("edit", func(any) error { return edit() })
	g.system("edit", edit)
	g.start()
	player := g.join("")
	for range 10 {
		for range 30 {
			g.Submit(player, systems.Request{Name: "edit"})
			testkit.NoError(t, g.Emit("edit", nil))
		}
		g.Step(1)
	}
	testkit.Equal(t, looks > 900, true)
}

func TestAppendNearTakesPositionsAtItsFirstCallInARun(t *testing.T) {
	g := newGame(t, systems.Config{})
	early, late := g.Spawn(position{X: 9}), g.Spawn(position{X: 9})
	g.system("move", func() error {
		g.Builtins().Position.Get(early).X = 0
		_ = g.note(g.AppendNear(nil, position{}, 1))
		g.Builtins().Position.Get(late).X = 0
		return g.note(g.AppendNear(nil, position{}, 1))
	})
	g.start()
	g.Step(1)
	g.noted(fmt.Sprint([]ecs.Entity{early}), fmt.Sprint([]ecs.Entity{early}))
}

func TestAParallelLoopFindsWhatWasSpawnedBeforeIt(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.KeepPositions()
	placed := ecs.NewQuery1[position](g.World())
	g.system("look", func() error {
		g.Spawn(position{})
		placed.Parallel(func(part ecs.Table1[position]) {
			for _, p := range part.All() {
				p.X = 9
				_ = g.note(len(g.AppendNear(nil, position{}, 1)))
			}
		})
		return nil
	})
	g.start()
	g.Step(1)
	g.noted("1")
}

// BenchmarkSpawnIfNothingNear should take about the same time for an entity at each size.
func BenchmarkSpawnIfNothingNear(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				room, rng := systems.NewRoom(systems.Config{}), rand.New(rand.NewPCG(1, 2))
				for room.World().Len() < n {
					if at := (position{X: rng.Float32() * 1e4, Y: rng.Float32() * 1e4}); len(room.AppendNear(nil, at, 3)) == 0 {
						if _, err := room.World().Spawn(nil, at); err != nil {
							b.Fatal(err)
						}
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
		})
	}
}

// BenchmarkNear times ticks in which each of 10,000 entities looks for about 12 neighbours.
func BenchmarkNear(b *testing.B) {
	room, rng := systems.NewRoom(systems.Config{}), rand.New(rand.NewPCG(1, 2))
	places := make([]position, 10_000)
	for i := range places {
		places[i] = position{X: rng.Float32() * 100, Y: rng.Float32() * 100}
		_, err := room.World().Spawn(nil, places[i])
		testkit.NoError(b, err)
	}
	var found []ecs.Entity
	testkit.NoError(b, room.AddSystem(systems.Func("look", func(*systems.Tick) error {
		for _, at := range places {
			found = room.AppendNear(found[:0], at, 2)
		}
		return nil
	})))
	testkit.NoError(b, room.Start())
	for b.Loop() {
		testkit.NoError(b, room.Tick())
	}
}
