package netsync_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// A link's frames are moved by hand here. Link.Serve does it for a connection.
func ExampleLobby_Open() {
	room := systems.NewRoom(systems.Config{})
	defer room.Release()
	var stats netsync.Stats
	replicator := netsync.New(room, netsync.Config{Stats: &stats})
	link := replicator.Lobby.Open(netsync.Request{Name: "player1"})
	if err := errors.Join(room.Start(), room.Tick(), room.Tick()); err != nil {
		log.Panic(err)
	}
	fmt.Println("clients:", stats.Clients.Load(), "keyframes:", stats.Keyframes.Load())

	replicator.Close("game over")
	frames := 0 // the welcome, a keyframe, a batch and the closing frame
	ended, err := link.Drain(func([]byte) error { frames++; return nil })
	fmt.Println("frames:", frames, "ended:", ended, err)
	// Output:
	// clients: 1 keyframes: 1
	// frames: 4 ended: true <nil>
}
