package tickwire_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/tickwire/tickwire"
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
