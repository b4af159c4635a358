package components_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

func Example() {
	world := ecs.NewWorld(ecs.Config{})
	builtins := components.Register(world) // a room does this for its own world

	shape := ecs.Default[components.Shape]()
	shape.Kind = components.Box
	crate, err := world.Spawn(nil, components.NetComponent{}, components.Position{X: 3}, shape)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(builtins.Position.Get(crate).X, builtins.Shape.Get(crate).Color)
	// Output: 3 white
}
