package replica_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

func ExampleOnChanged() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	player, err := client.Join(ctx, serveMage(ctx), "tickwire://memory", client.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()

	r := player.Replica()
	replica.OnAdded(r, func(_ ecs.Entity, h *components.Health) { fmt.Println("added with", h.Current) })
	replica.OnChanged(r, func(_ ecs.Entity, old, now *components.Health) { fmt.Println(old.Current, "to", now.Current) })
	replica.OnRemoved(r, func(_ ecs.Entity, old *components.Health) { fmt.Println("removed with", old.Current) })

	err = player.Next(ctx)
	for hits := 0; hits < 2 && err == nil; hits++ {
		err = player.Send("hit", nil, nil)
		for err == nil && player.Pending() > 0 {
			err = player.Next(ctx)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// added with 30
	// 30 to 12
	// removed with 12
}

// serveMage runs a game whose mage dies of the second hit, until ctx ends.
func serveMage(ctx context.Context) transport.Dialer {
	type Hit struct{}
	game := tickwire.New("mage")
	game.Setup(func(room *tickwire.Room) error {
		mage, err := room.World().Spawn(nil, components.NetComponent{}, components.Health{Current: 30})
		if err != nil {
			return err
		}
		return systems.Define(room, systems.Command{Name: "hit", From: systems.FromPlayer}, func(*Hit, ecs.Entity) error {
			health := room.Builtins().Health.Get(mage)
			if health.Current -= 18; health.Current <= 0 {
				room.Despawn(mage)
			}
			return nil
		})
	})
	listener := transport.NewMemoryListener()
	go func() {
		if err := tickwire.Serve(ctx, game, tickwire.ServerConfig{Listener: listener, Logger: slog.New(slog.DiscardHandler)}); err != nil {
			log.Fatal(err)
		}
	}()
	return listener.Dial
}
