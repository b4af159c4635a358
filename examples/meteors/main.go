// Meteors is a game in both Go and Lua. In each tick Go heats the meteors, Lua burns
// them away, and Go sizes them to what is left.
//
//	go run ./examples/meteors sim --ticks 100 --dump
package main

import (
	"embed"
	"errors"
	"io/fs"
	"log"
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/cmd/cli"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

//go:embed game
var files embed.FS

// Heat is declared here. The script and the asset use it by name.
type Heat struct {
	Degrees float32 `net:"precision=1"`
}

// Mass is declared in game.lua. A struct with its name and fields becomes its Go form.
type Mass struct {
	Kilograms float32
}

// Launch holds the parameters of the command "launch".
type Launch struct {
	X     float32 `check:"min=-20,max=20"`
	Speed float32 `check:"min=5,max=30" net:"default=10"`
}

func main() {
	game, err := newGame()
	if err != nil {
		log.Fatal(err)
	}
	cli.Main(game)
}

func newGame() (*tickwire.Game, error) {
	folder, err := fs.Sub(files, "game")
	if err != nil {
		return nil, err
	}
	game, err := tickwire.LoadFS(folder, "meteors")
	if err != nil {
		return nil, err
	}
	game.Setup(func(room *tickwire.Room) error {
		return errors.Join(room.AddSystem(friction(room.World())), room.AddSystem(resize(room.World())), defineLaunch(room))
	})
	return game, nil
}

func friction(world *ecs.World) systems.System {
	const degreesAUnit = 40
	falling := ecs.NewQuery2[Heat, components.Velocity](world)
	return systems.Func("friction", func(tick *systems.Tick) error {
		for table := range falling.Tables() {
			heat, velocity := table.Columns()
			for i := range heat {
				heat[i].Degrees -= velocity[i].Y * tick.Delta * degreesAUnit
			}
		}
		return nil
	})
}

func resize(world *ecs.World) systems.System {
	meteors := ecs.NewQuery2[Mass, components.Shape](world)
	return systems.Func("resize", func(*systems.Tick) error {
		for _, meteor := range meteors.All() {
			meteor.B.Size = float32(math.Cbrt(float64(meteor.A.Kilograms)))
		}
		return nil
	})
}

func defineLaunch(room *tickwire.Room) error {
	const height = 20
	command := systems.Command{Name: "launch", From: systems.FromPlayer}
	return systems.Define(room, command, func(launch *Launch, _ ecs.Entity) error {
		meteor, err := room.World().Asset("meteor")
		if err != nil {
			return err
		}
		_, err = room.World().Spawn(meteor, components.Position{X: launch.X, Y: height}, components.Velocity{Y: -launch.Speed})
		return err
	})
}
