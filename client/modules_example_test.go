package client_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func Example_modules() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	url := serveExample(ctx, "arena", tickwire.ServerConfig{})
	if err := playWithModule(ctx, url, "../examples/arena/modules/aim-helper"); err != nil {
		log.Fatal(err)
	}
	// Output: running
}

func playWithModule(ctx context.Context, url, folder string) error {
	host := frontend.NewHeadless(frontend.HeadlessConfig{})
	player, err := client.Join(ctx, quic.Dial, url, client.Config{Name: "player1", Host: host})
	if err != nil {
		return err
	}
	defer player.Close()
	aim, err := module.Load(folder)
	if err != nil {
		return err
	}
	if err := player.Modules().Add(aim, map[string]any{"Range": 10.0}); err != nil {
		return err
	}
	for err == nil && !player.Modules().Settled() {
		err = player.Next(ctx) // runs 60 frames a second while it waits for a tick
	}
	status, _ := player.Modules().Status("aim-helper")
	fmt.Println(status.State)
	return err
}
