package client_test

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
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	url := serveExample(ctx, "mages", tickwire.ServerConfig{})

	player, err := client.Join(ctx, quic.Dial, url, client.Config{Name: "player1"})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()

	units := ecs.NewQuery1[components.Health](player.World())
	for _, health := range units.All() {
		if health.Max == 30 {
			fmt.Println("a mage with", health.Current, "hit points")
		}
	}
	replica.OnChanged(player.Replica(), func(_ ecs.Entity, old, now *components.Velocity) {
		fmt.Println("speed", old.X, "to", now.X)
	})
	if err := player.Next(ctx); err != nil {
		log.Fatal(err)
	}

	err = player.Send("walk", map[string]any{"x": 1, "y": 0}, func(outcome error) {
		fmt.Println("outcome:", outcome)
	})
	for err == nil && player.Pending() > 0 {
		err = player.Next(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}

	err = player.SetInput(components.AgentInput{MoveX: 1, Buttons: 1})
	if err != nil {
		log.Fatal(err)
	}

	healths := ecs.NewMap[components.Health](player.Shown().World())
	draw := func(e ecs.Entity, _, _ float32) {
		if health := healths.Get(e); health != nil && health.Max == 30 {
			fmt.Println("drawing the mage")
		}
	}
	for e, at := range ecs.NewQuery1[components.Position](player.Shown().World()).All() {
		draw(e, at.X, at.Y)
	}
	// Output:
	// a mage with 30 hit points
	// speed 0 to 5
	// outcome: <nil>
	// drawing the mage
}

// serveExample runs a server until ctx ends, and returns its join URL.
func serveExample(ctx context.Context, name string, config tickwire.ServerConfig) string {
	game, err := tickwire.Load("../examples/" + name)
	if err != nil {
		log.Fatal(err)
	}
	config.Listen, config.Logger = "127.0.0.1:0", slog.New(slog.DiscardHandler)
	server, err := tickwire.NewServer(game, config)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		if err := server.Run(ctx); err != nil {
			log.Fatal(err)
		}
	}()
	return server.URL()
}
