package backend_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

// A program that ticks its own room gives the host the replicator's mail.
// tickwire.Serve does this itself.
func ExampleNew() {
	room := systems.NewRoom(systems.Config{})
	defer room.Release()
	replicator := netsync.New(room, netsync.Config{})
	backend.New(room, replicator.OpenMail(), backend.Config{Uploads: backend.Any})
	if err := room.Start(); err != nil {
		log.Fatal(err)
	}
	if err := room.Tick(); err != nil {
		log.Fatal(err)
	}
	for _, step := range room.Timings()[:3] {
		fmt.Println(step.Name)
	}
	// Output:
	// (intake)
	// (modules)
	// (commands)
}
