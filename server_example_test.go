package tickwire_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func ExampleServe() {
	// A real program ends its context with signal.NotifyContext.
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	game := tickwire.New("countdown")
	game.Setup(func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("count", func(tick *systems.Tick) error {
			if fmt.Println("tick", tick.Number); tick.Number == 2 {
				stop()
			}
			return nil
		}))
	})
	config := tickwire.ServerConfig{Listen: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)}
	if err := tickwire.Serve(ctx, game, config); err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 1
	// tick 2
}

func ExampleServer_Send() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	type Grant struct{ Gold int32 }
	game := tickwire.New("bank")
	game.Setup(func(room *tickwire.Room) error {
		return systems.Define(room, systems.Command{Name: "grant"}, func(grant *Grant, _ ecs.Entity) error {
			fmt.Println("granted", grant.Gold)
			stop()
			return nil
		})
	})
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		err := server.Send(ctx, "main", "grant", ecs.Fields{"gold": 100}, 0)
		if err != nil {
			log.Fatal(err)
		}
	}()
	if err := server.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output: granted 100
}
