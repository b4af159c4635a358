package ecs_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type (
	narrow    struct{ On bool }
	wide      struct{ A, B, C float64 }
	companion struct {
		A, B int32 `net:"default=7"`
	}
	lonePointer struct {
		_  struct{}
		to *int
	}
)

// Store.Spawn never takes the shortcut for structs, so it serves as the oracle.
func TestSpawningFromStructsGivesWhatTheGeneralWayGives(t *testing.T) {
	fill := func(spawn func(*ecs.World, *ecs.Template, ...any) (ecs.Entity, error)) []byte {
		world, random := ecs.NewWorld(ecs.Config{}), rand.New(rand.NewPCG(1, 2))
		ecs.NewMap[narrow](world).Component().Brings(ecs.NewMap[companion](world).Component())
		templates := []*ecs.Template{nil, testkit.Must(world.DefineAsset("crate", "", dial{5}, wide{1, 2, 3}))}
		for range 500 {
			n := random.Int32()
			choices := []any{dial{n}, narrow{true}, wide{B: float64(n)}, companion{n, 1}, marker{}, ledger{[]int32{n}}}
			var values []any
			for range random.IntN(5) {
				values = append(values, choices[random.IntN(len(choices))])
			}
			if n%3 == 0 { // The undo drops the tables that the spawn has made.
				world.Journal().Begin()
				testkit.Must(world.Journal().Spawn(nil, nil, values...))
				world.Journal().Undo()
			}
			if e := testkit.Must(spawn(world, templates[random.IntN(2)], values...)); n%2 == 0 {
				world.Despawn(e) // Its row keeps its old values for the next entity.
			}
		}
		return world.AppendState(nil)
	}
	general := func(w *ecs.World, t *ecs.Template, values ...any) (ecs.Entity, error) {
		return w.Store(ecs.MainStore).Spawn(t, values...)
	}
	if !bytes.Equal(fill((*ecs.World).Spawn), fill(general)) {
		t.Error("the worlds differ")
	}
}

func TestAStructThatIsOnePointerKeepsIt(t *testing.T) {
	world, target := ecs.NewWorld(ecs.Config{}), new(int)
	for range 2 { // The second spawn finds the component registered.
		e := testkit.Must(world.Spawn(nil, lonePointer{to: target}))
		if got := ecs.NewMap[lonePointer](world).Get(e).to; got != target {
			t.Errorf("got %p, want %p", got, target)
		}
	}
}

// Loops visit tables in the order of their making, which a restored world and a replay have to get the same.
func TestAnUndoneSpawnDoesNotChangeTheOrderOfLaterTables(t *testing.T) {
	fill := func(withUndo bool) []byte {
		world := ecs.NewWorld(ecs.Config{})
		testkit.Must(world.Spawn(nil, narrow{}, dial{}))
		if withUndo { // On the way to a table that exists, this spawn makes one of dials alone.
			world.Journal().Begin()
			testkit.Must(world.Journal().Spawn(nil, nil, dial{}, narrow{}))
			world.Journal().Undo()
		}
		testkit.Must(world.Spawn(nil, dial{}, narrow{}))
		testkit.Must(world.Spawn(nil, wide{}))
		testkit.Must(world.Spawn(nil, dial{}))
		return world.AppendState(nil)
	}
	if !bytes.Equal(fill(true), fill(false)) {
		t.Error("the worlds differ")
	}
}
