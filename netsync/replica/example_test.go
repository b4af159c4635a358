package replica_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/netsync"
	"github.com/tickwire/tickwire/internal/peer"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
)

func ExampleOnChanged() {
	room := systems.NewRoom(systems.Config{})
	defer room.Release()
	// A program has a client.Client in place of this peer, and calls its Next.
	player := peer.Join(netsync.New(room, netsync.Config{}), netsync.Request{})
	step := func(err error) {
		if err := errors.Join(err, room.Tick(), player.Sync()); err != nil {
			log.Panic(err)
		}
	}
	step(room.Start())

	replica.OnAdded(player.Replica, func(_ ecs.Entity, h *components.Health) { fmt.Println("added with", h.Current) })
	replica.OnChanged(player.Replica, func(_ ecs.Entity, old, now *components.Health) { fmt.Println(old.Current, "to", now.Current) })
	replica.OnRemoved(player.Replica, func(_ ecs.Entity, old *components.Health) { fmt.Println("removed with", old.Current) })

	world := room.World()
	mage, err := world.Store(ecs.MainStore).Spawn(nil, components.NetComponent{}, components.Health{Current: 30})
	step(err)
	ecs.NewMap[components.Health](world).Get(mage).Current = 12
	step(nil)
	world.Despawn(mage)
	step(nil)
	// Output:
	// added with 30
	// 30 to 12
	// removed with 12
}
