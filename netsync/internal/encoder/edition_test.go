package encoder

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

func TestEditionsLastOnlyWhileTheyAreNeeded(t *testing.T) {
	world := ecs.NewWorld(ecs.Config{})
	builtins := components.Register(world)
	views, store := visibility.New(world, builtins, visibility.Config{}), world.Store("level")
	e := New(world, views)
	spawn := func(values ...any) ecs.Entity {
		entity, err := store.Spawn(nil, values...)
		if err != nil {
			t.Fatal(err)
		}
		return entity
	}
	var viewers []*Viewer
	run := func(ticks, newcomers, wantEditions int) {
		t.Helper()
		for i := range ticks {
			for table := range ecs.NewQuery1[components.Position](world).Tables() {
				for row := range table.Entities() {
					builtins.Position.Column(table.Table)[row].X++
				}
			}
			views.Update()
			e.BeginTick(e.tick+1, nil)
			if i < newcomers {
				player := spawn()
				views.Add(player)
				viewers = append(viewers, e.NewViewer(player))
			}
			for _, v := range viewers {
				v.AppendSections(nil, 1<<20)
			}
			e.EndTick()
			views.Flush()
		}
		if len(e.editions) != wantEditions {
			t.Fatalf("tick %d has %d editions, want %d", e.tick, len(e.editions), wantEditions)
		}
	}
	first := spawn(components.NetComponent{}, components.Position{})
	for range 5 {
		spawn(components.NetComponent{}, components.Position{})
	}
	views.Add(spawn()).SetHidden(store, true)
	run(10, 8, 0) // once all has moved, they equal the original
	world.Despawn(first)
	run(10, 8, 1) // the original's slots are in another order, but they equal each other
	viewers = nil
	run(1, 0, 0)
}
