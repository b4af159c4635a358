package frontend_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/netsync/transport"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func ExampleHeadless() {
	m, err := module.LoadFS(fstest.MapFS{
		"module.json": {Data: []byte(`{"Name": "Lamp", "TimeLimitMs": 100}`)},
		"inputs.json": {Data: []byte(`{"Actions": [{"Name": "Light", "Binding": {"Path": "<Keyboard>/v"}}]}`)},
		"scripts/main.lua": {Data: []byte(`
			local light = InputActions:FindAction("Light")
			Scheduler:OnFrame(function() ImGui:DrawDebugText(light:IsPressed() and "on" or "off") end)`)},
	}, "lamp")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	listener := transport.NewMemoryListener()
	go func() {
		config := tickwire.ServerConfig{Listener: listener, Logger: slog.New(slog.DiscardHandler)}
		if err := tickwire.Serve(ctx, tickwire.New("empty"), config); err != nil {
			log.Fatal(err)
		}
	}()

	host := frontend.NewHeadless(frontend.HeadlessConfig{})
	player, err := client.Join(ctx, listener.Dial, "tickwire://memory", client.Config{Host: host})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()
	if err := player.Modules().Add(m, nil); err != nil {
		log.Fatal(err)
	}
	for err == nil && !player.Modules().Settled() {
		err = player.Next(ctx)
	}
	host.Press("<Keyboard>/v")
	if err := errors.Join(err, player.Frame()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(player.Modules().Statuses()[0].State, host.Frame().Draws[0].Text)
	// Output: running on
}
