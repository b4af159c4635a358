package systems_test

import (
	"fmt"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func ExampleRoom_Ping() {
	room := systems.NewRoom(systems.Config{TickRate: 10, MaxRewindSeconds: 0.5})
	deer, _ := room.World().Spawn(nil, components.Position{X: 5}, components.Velocity{Y: 10}, ecs.Default[components.Collider]())
	_ = room.Start()
	player, _ := room.Join(systems.Applicant{})
	room.SetLatency(player, systems.Latency{RoundTrip: 200 * time.Millisecond}) // A server measures this itself.
	for range 10 {
		_ = room.Tick()
	}

	from, direction := space.Point{Y: 8}, space.Point{X: 1} // The deer has run on to y = 10.
	if hit, found := room.Raycast(from, direction, 20, space.Filter{SeenBy: player}); found {
		fmt.Println(hit.Entity == deer, room.Ping(player))
	}
	// Output: true 200ms
}
