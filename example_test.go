package tickwire_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"testing/fstest"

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

func ExampleGame_Reload() {
	script := &fstest.MapFile{Data: []byte(`World:OnStart(function() World:Spawn({ Health = {} }) end)`)}
	game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": script}, "example")
	if err != nil {
		log.Fatal(err)
	}
	room, err := game.NewRoom(tickwire.RoomConfig{Print: func(line string) { fmt.Println(line) }})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()

	script.Data = []byte(`World:OnLoad(function() print("still here: " .. World:Count("Health")) end)`)
	next, err := game.Reread()
	if err == nil {
		err = next.Reload(room)
	}
	if err != nil {
		fmt.Println("the old code runs on:", err)
	}
	// Output: still here: 1
}

func ExampleServe() {
	// A real program ends its context with signal.NotifyContext.
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	game := tickwire.New("countdown")
	game.Setup(func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("count", func(tick *systems.Tick) error {
			if fmt.Println("tick", tick.Number); tick.Number == 2 {
				stop()
			}
			return nil
		}))
	})
	config := tickwire.ServerConfig{Listen: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)}
	if err := tickwire.Serve(ctx, game, config); err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 1
	// tick 2
}

func ExampleServer_Send() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	type Grant struct{ Gold int32 }
	game := tickwire.New("bank")
	game.Setup(func(room *tickwire.Room) error {
		return systems.Define(room, systems.Command{Name: "grant"}, func(grant *Grant, _ ecs.Entity) error {
			fmt.Println("granted", grant.Gold)
			stop()
			return nil
		})
	})
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		err := server.Send(ctx, "main", "grant", ecs.Fields{"gold": 100}, 0)
		if err != nil {
			log.Fatal(err)
		}
	}()
	if err := server.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output: granted 100
}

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
