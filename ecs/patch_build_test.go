package ecs_test

import (
	"math"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestSpawnsFromAReusedPatchKeepTheirOwnValues(t *testing.T) {
	type Shot struct {
		Damage int32
		Range  float32
		Fired  float64
		Name   string
	}
	w := ecs.NewWorld(ecs.Config{})
	shots, patches, want := ecs.NewMap[Shot](w), make([]ecs.Patch, 1), map[ecs.Entity]Shot{}
	p, field := &patches[0], shots.Component().Schema().FindField
	spawn := func(shot Shot) {
		p.Reset(shots.Component())
		testkit.NoError(t, p.SetNumber(field("damage"), float64(shot.Damage)))
		if shot.Name != "" {
			testkit.NoError(t, p.Set(field("name"), shot.Name))
			testkit.NoError(t, p.SetNumber(field("range"), float64(shot.Range)))
			testkit.NoError(t, p.SetNumber(field("fired"), shot.Fired))
		}
		want[testkit.Must(w.Journal().SpawnPatched(nil, nil, patches))] = shot
	}
	spawn(Shot{1, 0.5, 0.1, "first"})
	for range w.Query(ecs.Filter{With: []*ecs.Component{shots.Component()}}).Tables() { // These spawns are queued.
		spawn(Shot{math.MinInt32, 2, 0.3, "queued"})
		spawn(Shot{Damage: 3})
	}
	if len(want) != 3 {
		t.Fatalf("spawned %d entities", len(want))
	}
	for e, shot := range want {
		if got := *shots.Get(e); got != shot {
			t.Errorf("got %v, want %v", got, shot)
		}
	}
	for _, n := range []float64{0.5, math.MaxInt32 + 1, math.NaN()} {
		if p.SetNumber(field("damage"), n) == nil || p.SetNumber(field("name"), n) == nil {
			t.Errorf("an int or a string took %v", n)
		}
	}
}
