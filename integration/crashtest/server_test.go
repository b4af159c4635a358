package crashtest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/cmd/cli"
	"github.com/tickwire/tickwire/ecs"
)

var serveFrom = flag.String("serve", "", "be the server, with this data `folder`; the test starts itself so")

// programVariable makes the test binary act as the program tickwire.
const programVariable = "CRASHTEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	_ = os.Setenv("TICKWIRE_LAZY_CLIENT", "1") // No test here needs the browser client, so no server is to start a compiler.
	if os.Getenv(programVariable) != "" {
		go func() { _, _ = io.Copy(io.Discard, os.Stdin); os.Exit(1) }() // so it never outlives the test
		cli.Main(nil)
	}
	if flag.Parse(); *serveFrom == "" {
		os.Exit(m.Run())
	}
	if err := serve(*serveFrom); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serve prints its join URL and then worlds, each as a line of JSON. It stops when its
// input ends, and so never outlives the test.
func serve(data string) error {
	game, err := tickwire.Load("testdata/bank")
	if err != nil {
		return err
	}
	out := json.NewEncoder(os.Stdout)
	game.Setup(addCrowd)
	game.Setup(func(room *tickwire.Room) error {
		room.Attach(&witness{room: room, out: out})
		return nil
	})
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{
		Listen: "127.0.0.1:0", Data: data, Seed: seed,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})),
	})
	if err != nil {
		return err
	}
	if err := out.Encode(server.URL()); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); stop() }()
	return server.Run(ctx)
}

// addCrowd gives the saves their size, with entities that change in every tick.
func addCrowd(room *tickwire.Room) error {
	stamp, err := room.World().Component("Stamp")
	if err != nil {
		return err
	}
	zero, err := stamp.Patch(nil)
	if err != nil {
		return err
	}
	template, err := room.World().NewTemplate("crowd", zero)
	if err != nil {
		return err
	}
	room.OnStart(func() error { return room.World().SpawnBatch(template, *entities, func(ecs.Batch) {}) })
	return nil
}

// A world sums up the game's components after one tick.
type world struct {
	Tick                         uint64
	Bank, Account, Cheque, Stamp uint64
}

// A witness prints the world that a room starts from, and the one after each tick. Its
// line is in the pipe before the room can save that tick.
type witness struct {
	room  *tickwire.Room
	out   *json.Encoder
	begun bool
}

func (w *witness) Intake() {
	if !w.begun {
		w.begun = true
		w.print(w.room.Now().Number - 1)
	}
}

func (w *witness) Observe() { w.print(w.room.Now().Number) }

func (w *witness) print(tick uint64) {
	sum := func(name string) uint64 {
		component, err := w.room.World().Component(name)
		if err != nil {
			panic(err)
		}
		return w.room.World().Checksum(component)
	}
	_ = w.out.Encode(world{tick, sum("Bank"), sum("Account"), sum("Cheque"), sum("Stamp")}) // it fails once the test has gone
}
