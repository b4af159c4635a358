package space_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func ExampleMap() {
	room := systems.NewRoom(systems.Config{})
	m, err := room.NewMap(64, 64, space.MapOptions{Layers: []string{"ground", "walls"}})
	if err != nil {
		log.Fatal(err)
	}
	const walls = 2 // Every tile on a layer of that name is solid.
	if err := m.SetTile(3, 4, 7, walls); err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.GetTile(3, 4, space.TopLayer), m.IsSolid(3.5, 4.5), m.IsSolid(4, 4))
	// Output: 7 true false
}
