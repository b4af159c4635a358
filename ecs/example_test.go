package ecs_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/ecs"
)

func Example() {
	type Position struct{ X, Y float32 }
	type Velocity struct{ X, Y float32 }

	world := ecs.NewWorld(ecs.Config{})
	ship, err := world.Spawn(nil, Position{}, Velocity{X: 2, Y: 1})
	if err != nil {
		log.Fatal(err)
	}
	movers := ecs.NewQuery2[Position, Velocity](world)
	for table := range movers.Tables() {
		pos, vel := table.Columns()
		for i := range pos {
			pos[i].X += vel[i].X
			pos[i].Y += vel[i].Y
		}
	}
	fmt.Println(*ecs.NewMap[Position](world).Get(ship))
	// Output: {2 1}
}

func ExampleQuery1_All() {
	world := ecs.NewWorld(ecs.Config{})
	if _, err := world.Spawn(nil, Health{Current: 0}); err != nil {
		log.Fatal(err)
	}
	living := ecs.NewQuery1[Health](world)
	for e, health := range living.All() {
		if health.Current <= 0 {
			world.Despawn(e)
			fmt.Println("during the loop:", living.Count())
		}
	}
	fmt.Println("after it:", living.Count())
	// Output:
	// during the loop: 1
	// after it: 0
}

// wounds is an ecs.Visitor.
type wounds struct{}

func (wounds) Added(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table)   {}
func (wounds) Removed(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table) {}

func (wounds) Changed(b ecs.Block) {
	for row := range b.Rows() {
		fmt.Println(ecs.As[Health](b.Old(row)).Current, "to", ecs.As[Health](b.Table.Record(b.Component, row)).Current)
	}
}

func ExampleWatcher() {
	world := ecs.NewWorld(ecs.Config{})
	orc, err := world.Spawn(nil, Health{Current: 30})
	if err != nil {
		log.Fatal(err)
	}
	healths := ecs.NewMap[Health](world)
	watcher := world.NewWatcher(ecs.WatchConfig{Values: []*ecs.Component{healths.Component()}})
	watcher.Look(wounds{}) // the first look adds the orc

	healths.Get(orc).Current -= 5
	healths.Get(orc).Current -= 7
	watcher.Look(wounds{})
	// Output: 30 to 18
}

func ExampleNewSchema() {
	schema, err := ecs.NewSchema("Mana", ecs.Field{Name: "points", Kind: ecs.Int, Default: 50})
	if err != nil {
		log.Fatal(err)
	}
	mana, points := schema.New(), schema.Fields()[0]
	fmt.Println(mana.Set(points, 2.5))
	fmt.Println(mana.Get(points))
	// Output:
	// Mana.points: expected a whole number, got 2.5
	// 50
}
