package scripting_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/systems"
)

func TestAnErrorEndsOnlyThatRun(t *testing.T) {
	g := start(t, `local function fail(e) e.Aim.x = 1 end
		World:OnStart(function() World:Spawn({ Health = { current = 0 } }) end)
		World:System("bad", { query = "Health", each = function(h, e) h.current = h.current + 1 fail(e) end })
		World:System("good", { query = "Health", each = function(h) print(h.current, World:Spawn({}):IsAlive()) end })`)
	testkit.ErrorContains(t, g.Tick(), "game.lua:1: ")
	traced, ok := errors.AsType[interface {
		error
		Stack() string
	}](g.Tick())
	if !ok || !strings.HasPrefix(traced.Error(), "game.lua:1: ") || !strings.Contains(traced.Stack(), "game.lua:3") {
		t.Errorf("got %v", traced)
	}
	g.wantPrinted("1 true; 2 true")
	if n := strings.Count(g.Log.String(), "traceback"); n != 1 {
		t.Errorf("logged %d times", n)
	}
}

func TestThreeOverrunsSwitchARuleOff(t *testing.T) {
	const busy = `function() while true do end end`
	const stir = `World:OnStart(function() for _ = 1, 50 do World:Spawn({ Team = {} }) end end)
		World:System("stir", { query = "Team", each = function(team) team.id = team.id + 1 Events:Emit("e") end }) `
	for name, script := range map[string]string{
		"an endless loop":        `World:System("s", { run = function() while true do pcall(error) end end })`,
		"a loop in every entity": stir + `World:System("s", { query = "Team", each = ` + busy + ` })`,
		"a loop in every change": stir + `Events:OnChanged("Team", ` + busy + `)`,
		"a loop in every event":  stir + `Events:On("e", ` + busy + `)`,
	} {
		t.Run(name, func(t *testing.T) {
			g := setup{script: script, instructions: 100_000}.start(t)
			overruns := 0
			for range 8 {
				if errors.Is(g.Tick(), systems.ErrOverrun) {
					overruns++
				}
			}
			if overruns != 3 || !strings.Contains(g.Log.String(), "switched off") {
				t.Errorf("%d overruns; logged %s", overruns, &g.Log)
			}
		})
	}
}

func TestAHandlerThatRecoversStaysOn(t *testing.T) {
	g := setup{instructions: 10_000, script: `World:System("s", { run = function() Events:Emit("e") end })
		Events:On("e", function() while Time.Tick % 3 > 0 do end print(Time.Tick) end)`}.start(t)
	for tick := 1; tick <= 9; tick++ {
		if err := g.Tick(); (err == nil) != (tick%3 == 0) {
			t.Errorf("tick %d: %v", tick, err)
		}
	}
	g.wantPrinted("3; 6; 9")
}

func TestACommandsOverrunThrottlesItsSender(t *testing.T) {
	g := setup{instructions: 10_000, script: `Commands:Define("spin", { from = "player", run = function() while true do end end })`}.start(t)
	player := g.join("p")
	testkit.ErrorContains(t, g.ask(player, "spin", nil), "failed on the server")
	testkit.ErrorContains(t, g.ask(player, "spin", nil), "paused")
}

func TestOnStartMaySpawnAMillion(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("it takes seconds")
	}
	start(t, `World:OnStart(function()
		local parts = { NetComponent = {} }
		for _ = 1, 1000000 do World:Spawn(parts) end
		print(World:Count())
	end)`).wantPrinted("1000000")
}
