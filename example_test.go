package tickwire_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

type Fuel struct {
	Litres float32 `net:"owner,precision=0.1,default=50"`
	Leak   float32 `net:"never"`
}

func ExampleNew() {
	game := tickwire.New("rockets")
	game.Settings.TickRate = 10
	game.Setup(func(room *tickwire.Room) error {
		tanks := ecs.NewQuery1[Fuel](room.World())
		return room.AddSystem(systems.Func("leak", func(tick *systems.Tick) error {
			for _, fuel := range tanks.All() {
				fuel.Litres -= fuel.Leak * tick.Delta
			}
			return nil
		}))
	})

	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()
	rocket, err := room.World().Spawn(nil, components.NetComponent{}, Fuel{Litres: 50, Leak: 20})
	if err != nil {
		log.Fatal(err)
	}
	if err := room.Tick(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.NewMap[Fuel](room.World()).Get(rocket).Litres)
	// Output: 48
}

func Example_severalCores() {
	game := tickwire.New("rockets")
	game.Settings.TickRate = 10
	game.Setup(func(room *tickwire.Room) error {
		tanks := ecs.NewQuery1[Fuel](room.World())
		return room.AddSystem(systems.System{
			Name:   "leak",
			Writes: []*ecs.Component{ecs.NewMap[Fuel](room.World()).Component()},
			Run: func(tick *systems.Tick) error {
				tanks.Parallel(func(part ecs.Table1[Fuel]) {
					for _, fuel := range part.All() {
						fuel.Litres -= fuel.Leak * tick.Delta
					}
				})
				return nil
			},
		})
	})

	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()
	var last ecs.Entity
	for range 50_000 {
		if last, err = room.World().Spawn(nil, Fuel{Litres: 50, Leak: 20}); err != nil {
			log.Fatal(err)
		}
	}
	if err := room.Tick(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.NewMap[Fuel](room.World()).Get(last).Litres)
	// Output: 48
}

func ExampleLoad() {
	game, err := tickwire.Load("examples/mages")
	if err != nil {
		log.Fatal(err)
	}
	room, err := game.NewRoom(tickwire.RoomConfig{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()

	player, err := room.Join(systems.Applicant{Name: "player1"})
	if err != nil {
		log.Fatal(err)
	}
	room.Submit(player, systems.Request{Name: "walk", Params: ecs.Fields{"x": 1, "y": 0}})
	if err := room.Tick(); err != nil {
		log.Fatal(err)
	}
	mage := room.AppendOwned(nil, player)[0]
	fmt.Println(room.Builtins().Velocity.Get(mage).X)
	// Output: 5
}

func ExampleGame_Setup() {
	type Refuel struct {
		Rocket ecs.Entity `check:"owned"`
		Litres float32    `check:"min=1,max=20"`
	}
	game := tickwire.New("rockets")
	game.Setup(func(room *tickwire.Room) error {
		world := room.World()
		tanks := ecs.NewMap[Fuel](world)
		rocket, err := world.DefineAsset("rocket", "ships", components.NetComponent{}, ecs.Default[Fuel]())
		if err != nil {
			return err
		}
		room.OnJoin(func(player ecs.Entity, _ any) error {
			_, err := world.Spawn(rocket, components.Owner{Player: player})
			return err
		})
		systems.OnChanged(room, func(_ ecs.Entity, old, now *Fuel) error {
			fmt.Println("from", old.Litres, "to", now.Litres)
			return nil
		})
		command := systems.Command{Name: "refuel", From: systems.FromPlayer}
		return systems.Define(room, command, func(p *Refuel, _ ecs.Entity) error {
			fuel := tanks.Get(p.Rocket)
			if fuel == nil {
				return systems.Refusal("that has no tank")
			}
			fuel.Litres += p.Litres
			return nil
		})
	})

	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()
	player, err := room.Join(systems.Applicant{})
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		room.Submit(player, systems.Request{Name: "refuel", Params: ecs.Fields{"rocket": room.AppendOwned(nil, player)[0], "litres": 5}})
		if err := room.Tick(); err != nil {
			log.Fatal(err)
		}
	}
	// Output: from 55 to 60
}
