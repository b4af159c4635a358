package systems_test

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func ExampleOnTouch() {
	type Bolt struct{ Damage int32 }
	room := systems.NewRoom(systems.Config{})
	defer room.Release()
	world, bolts, healths := room.World(), ecs.NewMap[Bolt](room.World()), room.Builtins().Health

	systems.OnTouch[Bolt, components.Health](room, func(bolt, victim ecs.Entity) error {
		healths.Get(victim).Current -= bolts.Get(bolt).Damage
		fmt.Println("hit at", room.Builtins().Position.Get(victim).X, "which has", healths.Get(victim).Current, "left")
		world.Despawn(bolt)
		return nil
	})
	room.OnStart(func() error {
		body := ecs.Default[components.Collider]()
		for _, x := range []float32{9, 5} {
			if _, err := world.Spawn(nil, components.Position{X: x}, body, components.Health{Current: 100}); err != nil {
				return err
			}
		}
		body.Width, body.Response = 0.2, components.Pass
		_, err := world.Spawn(nil, components.Position{}, components.Velocity{X: 1000}, body, Bolt{Damage: 10})
		return err
	})
	fmt.Println(room.Start(), room.Tick())
	// Output:
	// hit at 5 which has 90 left
	// <nil> <nil>
}
