package systems_test

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

func ExampleRoom_CreateRoom() {
	room := systems.NewRoom(systems.Config{Kinds: []string{"dungeon"}})
	defer room.Release()
	room.OnJoin(func(player ecs.Entity, _ any) error {
		_, err := room.CreateRoom("dungeon", ecs.Fields{"level": 2}, player)
		return err
	})
	fmt.Println(room.Start())
	_, err := room.Join(systems.Applicant{Name: "ann"})
	fmt.Println(err, room.Seated(), room.Outbox().Entries()[0].Action.(outbox.Create).Options)
	err = room.Tick()
	fmt.Println(err, room.Seated())
	// Output:
	// <nil>
	// <nil> 1 map[level:2]
	// <nil> 0
}

func ExampleRoom_Post() {
	type Granted struct {
		Item, Receipt string
		Status        int32
	}
	room := systems.NewRoom(systems.Config{})
	defer room.Release()
	err := systems.Define(room, systems.Command{Name: "granted"}, func(p *Granted, _ ecs.Entity) error {
		fmt.Println(p.Status, p.Item, p.Receipt)
		return nil
	})
	room.OnStart(func() error {
		reply := outbox.Reply{Command: "granted", With: ecs.Fields{"item": "sword"}}
		return room.Post("shop", "/grant", ecs.Fields{"item": "sword"}, reply)
	})
	fmt.Println(err, room.Start())

	// A test answers in the place of the service.
	room.Outbox().Answer(room.Outbox().Entries()[0].Key, 200, []byte(`{"receipt": "r-17"}`))
	fmt.Println(room.Tick())
	// Output:
	// <nil> <nil>
	// 200 sword r-17
	// <nil>
}
