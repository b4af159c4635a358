package systems_test

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
	"github.com/tickwire/tickwire/systems"
)

func ExampleSimulation_Path() {
	room := systems.NewRoom(systems.Config{})
	level, _ := room.Maps().New(8, 8, space.MapOptions{})
	for y := range 3 {
		_ = level.SetSolid(3, float64(y), true)
	}
	from, to := components.Position{X: 2.5, Y: 2.5}, components.Position{X: 4.5, Y: 2.5}
	corners, _ := room.Path(from, to, paths.Options{Radius: 0.5})
	fmt.Println(corners)

	// An object with Seek walks such a way by itself.
	ghoul, _ := room.World().Spawn(nil, from, components.Seek{X: to.X, Y: to.Y, Speed: 4})
	_ = room.Start()
	for range 30 {
		_ = room.Tick()
	}
	fmt.Println(*room.Builtins().Position.Get(ghoul))
	// Output:
	// [{2.5 3.5 0} {4.5 3.5 0} {4.5 2.5 0}]
	// {4.5 2.5 0}
}
