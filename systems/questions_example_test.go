package systems_test

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func ExampleSimulation_Raycast() {
	room := systems.NewRoom(systems.Config{})
	world := room.World()
	archer, _ := world.Spawn(nil, components.Position{X: 1, Y: 1}, components.Health{})
	_, _ = world.Spawn(nil, components.Position{X: 9, Y: 1}, components.Health{}, ecs.Default[components.Collider]())

	from := *room.Builtins().Position.Get(archer)
	others := space.Filter{Filter: ecs.NewFilter(world, ecs.With[components.Health]()), Ignore: archer}
	target := room.Nearest(from, 20, others)

	start, end := space.XY.Project(from), space.XY.Project(*room.Builtins().Position.Get(target))
	if hit, found := room.Raycast(start, end.Minus(start), 20, others); found {
		fmt.Println(hit.Entity == target, hit.Position, hit.Distance)
	}
	// Output: true {8.5 1} 7.5
}
