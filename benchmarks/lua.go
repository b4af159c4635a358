package benchmarks

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

var luaWorkloads = []Workload{
	{"lua-each", "the movement rule as an interpreted Lua function of one entity", "lua", 600, ecsEntities, startLuaEach},
}

// Heading stands in for Velocity, which the built-in movement would apply as well.
const movementScript = `
World:Component("Heading", { x = "float", y = "float" })

World:System("move", {
  query = { "Position", "Heading" },
  each = function(pos, vel)
    pos.x = pos.x + vel.x * Time.Delta
    pos.y = pos.y + vel.y * Time.Delta
  end,
})`

func startLuaEach(entities int) (*Trial, error) {
	room, err := scriptedRoom(movementScript)
	if err != nil {
		return nil, err
	}
	spawned, err := spawnHeaded(room.World(), entities)
	if err != nil {
		return nil, err
	}
	return &Trial{Step: room.Tick, Check: func() error {
		elapsed := float32(room.Now().Seconds)
		for i, e := range spawned {
			want := components.Position{X: velocityOf(i).X * elapsed, Y: velocityOf(i).Y * elapsed}
			if got := *room.Builtins().Position.Get(e); got != want {
				return fmt.Errorf("entity %d is at %v, not at %v", e, got, want)
			}
		}
		return nil
	}}, nil
}

func scriptedRoom(script string) (*systems.Room, error) {
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: script}}, nil)
	if err != nil {
		return nil, err
	}
	room := systems.NewRoom(systems.Config{TickRate: int(1 / delta)})
	instance, err := program.Load(room, scripting.Config{})
	if err == nil {
		err = instance.Link()
	}
	if err != nil {
		return nil, err
	}
	return room, room.Start()
}

func spawnHeaded(world *ecs.World, entities int) ([]ecs.Entity, error) {
	type Heading velocity
	spawned := make([]ecs.Entity, entities)
	for i := range spawned {
		var err error
		if spawned[i], err = world.Spawn(nil, components.Position{}, Heading(velocityOf(i))); err != nil {
			return nil, err
		}
	}
	return spawned, nil
}
