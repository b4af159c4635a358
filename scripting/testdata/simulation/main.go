// This program runs Lua in a simulation without a room. A test builds it for WebAssembly.
package main

import (
	"fmt"
	"log"
	"runtime"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

const script = `
World:Component("Fuel", { left = "int" })
World:System("burn", {
  query = { "Fuel", "Velocity" },
  each = function(fuel, velocity)
    fuel.left = fuel.left - 1
    if fuel.left == 0 then velocity.x = 0 end
  end,
})
Commands:Define("launch", { run = function()
  World:Spawn({ Fuel = { left = 4 }, Position = {}, Velocity = { x = 8 } })
end })
Events:OnChanged("Velocity", function(rocket)
  print("stopped in tick " .. Time.Tick .. " at " .. rocket.Position.x)
end)
World:OnStart(function()
  print("Players is " .. type(Players))
  Commands:Send("launch")
end)
`

func main() {
	fmt.Println(runtime.GOOS, runtime.GOARCH)
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: script}}, nil)
	check(err)
	sim := systems.NewSimulation(systems.Config{TickRate: 4})
	scripts, err := program.LoadSimulation(sim, scripting.Config{Print: func(line string) { fmt.Println(line) }})
	check(err)
	defer scripts.Close()
	check(scripts.Link())
	check(sim.Start())
	for range 10 {
		check(sim.Tick())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
