package ecs_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	w := newWorld()
	mover := testkit.Must(w.NewTemplate("", Position{}, Velocity{1, 1}))
	ok(w.SpawnBatch(mover, 500, nil))
	ok(w.SpawnBatch(testkit.Must(w.NewTemplate("", Everything{Ints: []int32{1}, Texts: moods})), 100, nil))
	movers, lists, healths := ecs.NewQuery2[Position, Velocity](w), ecs.NewQuery1[Everything](w), ecs.NewMap[Health](w)
	trackers := []*ecs.Tracker{w.NewTracker(testkit.Must(ecs.Register[Position](w))), w.NewTracker(testkit.Must(ecs.Register[Everything](w)))}
	items, changes := w.Store("items"), 0
	tick := func() {
		for table := range lists.Tables() {
			for _, value := range table.All() {
				value.Ints[0]++
			}
			movers.Add(healths.Component())
		}
		for e, row := range movers.All() {
			row.A.X += row.B.X
			ok(healths.Add(e, Health{1}))
			healths.Remove(e)
			if e.Index()%10 == 0 {
				w.Despawn(e)
				testkit.Must(items.Spawn(mover))
			}
		}
		w.Despawn(testkit.Must(w.Spawn(mover)))
		for _, tracker := range trackers {
			changes += len(tracker.Changes())
		}
	}
	for range 200 {
		tick()
	}
	changes = 0
	if allocations := testing.AllocsPerRun(10, tick); allocations != 0 || changes < 6000 {
		t.Errorf("%v allocations a tick, %d changes in all", allocations, changes)
	}
}
