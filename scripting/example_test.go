package scripting_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

func Example() {
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: `
		World:Component("Candle", { left = { type = "int", default = 3 } })
		World:OnStart(function() World:Spawn({ Candle = {} }) end)
		World:System("burn", { query = { "Candle" }, each = function(candle)
			candle.left = candle.left - 1
			print(candle.left)
		end })`}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	room := systems.NewRoom(systems.Config{})
	instance, err := program.Load(room, scripting.Config{Print: func(line string) { fmt.Println(line) }})
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()
	for _, step := range []func() error{instance.Link, room.Start, room.Tick, room.Tick} {
		if err := step(); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// 2
	// 1
}
