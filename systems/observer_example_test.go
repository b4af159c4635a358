package systems_test

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/systems"
)

// A spectator prints what comes into a player's own view, and who leaves.
type spectator struct{ room *systems.Room }

func (s spectator) Intake() {}

func (s spectator) Observe() {
	tick := s.room.Now().Number
	for _, player := range s.room.Players() {
		for _, change := range s.room.Views().Of(player).Changes() {
			if health := s.room.Builtins().Health.Get(change.Entity); health != nil && change.Access != 0 {
				fmt.Printf("tick %d: a player sees something with %d health\n", tick, health.Current)
			}
		}
	}
	for _, departure := range s.room.Departures() {
		fmt.Printf("tick %d: a player has left: %s\n", tick, departure.Reason)
	}
}

func ExampleObserver() {
	room := systems.NewRoom(systems.Config{})
	room.Attach(spectator{room})
	check(room.Start())

	player, err := room.Join(systems.Applicant{Name: "ann"})
	check(err)
	_, err = room.World().Spawn(nil,
		components.NetComponent{To: components.ToOwner}, components.Owner{Player: player}, components.Health{Current: 7})
	check(err)
	check(room.Tick())
	check(room.Kick(player, "time is up"))
	check(room.Tick())
	// Output:
	// tick 1: a player sees something with 7 health
	// tick 2: a player has left: time is up
}
