package tickwire_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func Example_visibilityRule() {
	game := tickwire.New("spies")
	type Cloaked struct{}

	game.Setup(func(room *tickwire.Room) error {
		cloaked := ecs.NewMap[Cloaked](room.World())
		room.AddVisibilityRule(cloaked.Component(), func(player, object ecs.Entity) bool {
			return room.OwnerOf(object) == player
		})
		return nil
	})

	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()
	join := func() ecs.Entity {
		player, err := room.Join(systems.Applicant{})
		if err != nil {
			log.Fatal(err)
		}
		return player
	}
	owner, rival := join(), join()
	spy, err := room.World().Spawn(nil, components.NetComponent{}, components.Owner{Player: owner}, Cloaked{})
	if err != nil {
		log.Fatal(err)
	}
	if err := room.Tick(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(room.Sees(owner, spy), room.Sees(rival, spy))
	// Output: true false
}
