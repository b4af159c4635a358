package frontend_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func ExampleHeadless() {
	m, err := module.LoadFS(fstest.MapFS{
		"module.json": {Data: []byte(`{"Name": "Lamp", "TimeLimitMs": 100}`)},
		"inputs.json": {Data: []byte(`{"Actions": [{"Name": "Light", "Binding": {"Path": "<Keyboard>/v"}}]}`)},
		"scripts/main.lua": {Data: []byte(`
			local light = InputActions:FindAction("Light")
			Scheduler:OnFrame(function() ImGui:DrawDebugText(light:IsPressed() and "on" or "off") end)`)},
	}, "lamp")
	if err != nil {
		log.Fatal(err)
	}
	host := frontend.NewHeadless(frontend.HeadlessConfig{})
	runner := frontend.NewRunner(frontend.Config{Host: host, Game: newGame()})
	defer runner.Close()
	if err := runner.Add(m, nil); err != nil {
		log.Fatal(err)
	}
	host.Press("<Keyboard>/v")
	runner.Frame(time.Second / 60)
	fmt.Println(runner.Modules()[0].State, host.Frame().Draws[0].Text)
	// Output: running on
}
