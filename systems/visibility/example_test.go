package visibility_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/systems"
)

func ExampleView_SetHidden() {
	room := systems.NewRoom(systems.Config{})
	if err := room.Start(); err != nil {
		log.Fatal(err)
	}
	player, _ := room.Join(systems.Applicant{Name: "guest"})
	vault := room.World().Store("vault")
	gold, _ := vault.Spawn(nil, components.NetComponent{})

	view := room.Views().Of(player)
	for _, hidden := range []bool{true, false} {
		view.SetHidden(vault, hidden)
		if err := room.Tick(); err != nil {
			log.Fatal(err)
		}
		fmt.Println(view.Sees(gold))
	}
	// Output:
	// false
	// true
}
