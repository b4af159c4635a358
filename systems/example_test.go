package systems_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleRoom() {
	room := systems.NewRoom(systems.Config{TickRate: 2})
	ball, err := room.World().Spawn(nil, components.Position{Y: 100}, components.Velocity{})
	check(err)
	falling := ecs.NewQuery1[components.Velocity](room.World())
	check(room.AddSystem(systems.Func("gravity", func(tick *systems.Tick) error {
		for _, velocity := range falling.All() {
			velocity.Y -= 10 * tick.Delta
		}
		return nil
	})))
	check(room.Start())
	for range 2 {
		check(room.Tick())
		fmt.Println(room.Builtins().Position.Get(ball).Y)
	}
	// Output:
	// 97.5
	// 92.5
}

func ExampleDefine() {
	type Heal struct {
		Amount int32 `net:"default=5" check:"min=1,max=10"`
	}
	room := systems.NewRoom(systems.Config{})
	check(systems.Define(room, systems.Command{Name: "heal"}, func(heal *Heal, _ ecs.Entity) error {
		fmt.Println("healed by", heal.Amount)
		return nil
	}))
	check(room.Start())
	fmt.Println(room.Send("heal", ecs.Fields{"amount": 99}, 0))
	check(room.Send("heal", nil, 0))
	check(room.Tick())
	// Output:
	// command "heal": parameter "amount" must be at most 10, not 99
	// healed by 5
}

func ExampleOnChanged() {
	room := systems.NewRoom(systems.Config{})
	systems.OnChanged(room, func(_ ecs.Entity, old, now *components.Health) error {
		fmt.Println("lost", old.Current-now.Current)
		return nil
	})
	mage, err := room.World().Spawn(nil, components.Health{Current: 30})
	check(err)
	check(room.Start())
	check(room.Tick())
	room.Builtins().Health.Get(mage).Current -= 4
	room.Builtins().Health.Get(mage).Current -= 3
	check(room.Tick())
	// Output: lost 7
}

func ExampleRules_OnJoin() {
	room := systems.NewRoom(systems.Config{})
	room.OnJoin(func(_ ecs.Entity, options any) error {
		if options != "sesame" {
			return systems.Refusal("wrong password")
		}
		return nil
	})
	check(room.Start())
	_, err := room.Join(systems.Applicant{Name: "guest", Options: "barley"})
	fmt.Println(err)
	// Output: wrong password
}

func ExampleRoom_Hide() {
	room := systems.NewRoom(systems.Config{})
	check(room.Start())
	vault := room.World().Store("vault")
	gold, err := vault.Spawn(nil, components.NetComponent{})
	check(err)
	player, err := room.Join(systems.Applicant{Name: "player1"})
	check(err)

	check(room.Hide(vault, player))
	check(room.Tick())
	fmt.Println(room.Sees(player, gold))
	check(room.Show(vault, player))
	check(room.Tick())
	fmt.Println(room.Sees(player, gold))
	fmt.Println(room.Sees(gold, player), room.Hide(vault, gold) != nil) // gold is no player
	// Output:
	// false
	// true
	// false true
}

func ExampleRoom_Results() {
	type Ring struct{ Times int32 }
	room := systems.NewRoom(systems.Config{})
	check(systems.Define(room, systems.Command{Name: "ring", From: systems.FromPlayer}, func(ring *Ring, _ ecs.Entity) error {
		if ring.Times > 3 {
			return systems.Refusal("too often")
		}
		return room.NotifyAll("rang", ring.Times)
	}))
	check(room.Start())
	player, err := room.Join(systems.Applicant{Name: "player1"})
	check(err)

	for _, times := range []int{2, 9} {
		room.Submit(player, systems.Request{Name: "ring", Params: ecs.Fields{"times": times}})
		check(room.Tick())
		for _, result := range room.Results() {
			fmt.Println("outcome:", result.Err)
		}
		for _, heard := range room.Notifications(player) {
			fmt.Println("heard:", heard.Name, heard.Data)
		}
	}
	// Output:
	// outcome: <nil>
	// heard: rang 2
	// outcome: too often
}
