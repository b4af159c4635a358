package tickwire_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/roomtest"
)

func ExampleGame_Kind() {
	game := tickwire.New("duels")
	game.Kind("main").Setup(func(room *tickwire.Room) error {
		room.OnJoin(func(player ecs.Entity, _ any) error { return room.Move(player, "*duel", nil) })
		return nil
	})

	duel := game.Kind("duel")
	duel.Public, duel.Options = true, map[string]any{"rounds": 3}
	duel.Override(func(s *tickwire.Settings) { s.MaxPlayers = 2 })
	duel.Setup(func(room *tickwire.Room) error {
		fmt.Println("rounds:", room.Options()["rounds"])
		return nil
	})

	server := game.NewTestServer(nil)
	defer server.Close()
	lobby, err := server.Start(roomtest.Spec{})
	if err != nil {
		log.Fatal(err)
	}
	ann, err := lobby.Join(roomtest.User{Name: "ann"})
	if err := errors.Join(err, lobby.Tick()); err != nil {
		log.Fatal(err)
	}
	arrival, err := lobby.Follow(ann)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(arrival.Room.Kind(), "has", arrival.Room.Config().MaxPlayers, "seats")
	// Output:
	// rounds: 3
	// duel has 2 seats
}
