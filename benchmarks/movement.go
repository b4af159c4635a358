package benchmarks

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

var movementWorkloads = []Workload{
	{"movement", "a room's tick in which the built-in movement moves every entity", ecsGroup, 0.6, ecsEntities, startMovement},
}

func startMovement(entities int) (*Trial, error) {
	room := systems.NewRoom(systems.Config{TickRate: int(1 / delta), MaxEntities: entities})
	spawned := make([]ecs.Entity, entities)
	for i := range spawned {
		var err error
		speed := components.Velocity{X: velocityOf(i).X, Y: velocityOf(i).Y, Z: 1}
		if spawned[i], err = room.World().Spawn(nil, components.Position{}, speed); err != nil {
			return nil, err
		}
	}
	return &Trial{Step: room.Tick, Check: func() error {
		elapsed := float32(room.Now().Seconds)
		for i, e := range spawned {
			if got := *room.Builtins().Position.Get(e); got.X != velocityOf(i).X*elapsed || got.Y != velocityOf(i).Y*elapsed || got.Z != elapsed {
				return fmt.Errorf("entity %d is at %v after %v seconds at %v", e, got, elapsed, velocityOf(i))
			}
		}
		return nil
	}}, room.Start()
}
