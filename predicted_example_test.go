package tickwire_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func walking(sim *systems.Simulation) error {
	walkers := ecs.NewQuery2[components.AgentInput, components.Velocity](sim.World())
	return sim.AddSystem(systems.Func("walk", func(*systems.Tick) error {
		for _, row := range systems.Predicted(sim, walkers.All()) {
			input, velocity := row.A, row.B
			velocity.X, velocity.Y = 5*input.MoveX, 5*input.MoveY
		}
		return nil
	}))
}

func ExampleGame_SetupPredicted() {
	game := tickwire.New("walkers")
	game.SetupPredicted(walking) // A Go client joins with client.Config{Predicted: walking}.

	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()
	walker, err := room.World().Spawn(nil, components.AgentInput{MoveX: 1}, components.Velocity{})
	if err == nil {
		err = room.Tick()
	}
	fmt.Println(room.Builtins().Velocity.Get(walker).X, err)
	// Output: 5 <nil>
}
