package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestNearTakesPositionsAtItsFirstCallInARun(t *testing.T) {
	start(t, `local all = {}
		World:OnStart(function() for i = 1, 4 do all[i] = World:Spawn({ Position = { x = 5 - i } }) end end)
		World:System("s", { run = function()
			all[1].Position.x = 0
			print(table.unpack(World:Near({ x = 0 }, 2.5)))
			all[2].Position.x = 0
			all[3]:Add("Position", Vector2.zero)
			print(#World:Near(Vector2.zero, 1), #World:Near(all[4], 1), #World:Near(all[4].Position, 0))
		end })`).ticks(1).wantPrinted("entity 1 entity 4 entity 3; 2 3 1")
}

func TestNearFindsWhatWasJustSpawned(t *testing.T) {
	start(t, `World:OnStart(function()
		for i = 0, 499 do
			local spot = { x = i % 100 * 10 }
			if #World:Near(spot, 3) == 0 then World:Spawn({ Position = {} }).Position.x = spot.x end
		end
		print(World:Count("Position"))
	end)`).wantPrinted("100")
}

func TestNearFindsWhatEarlierCommandsAndHandlersMoved(t *testing.T) {
	const script = `local pawn, x = nil, 0
		World:OnStart(function() pawn = World:Spawn({ Position = {} }) end)
		local function step()
			print(#World:Near({ x = x }, 1), #World:Near({ x = x - 10 }, 1))
			x = x + 10
			if x % 20 == 0 then pawn.Position.x = x else pawn:Add("Position", { x = x }) end
		end
		Commands:Define("step", { run = step })
		Events:On("step", step)`
	g := start(t, script)
	for range 3 {
		testkit.NoError(t, g.Send("step", nil, 0))
		testkit.NoError(t, g.Emit("step", nil))
	}
	g.ticks(1).wantPrinted("1 0; 1 0; 1 0; 1 0; 1 0; 1 0")
}

func TestNearAgreesWithTheWorldAfterACommandFails(t *testing.T) {
	g := start(t, `World:OnStart(function() for x = 1, 4 do World:Spawn({ Position = { x = x } }) end end)
		Commands:Define("fail", { from = "player", run = function()
			local near = World:Near({}, 9)
			if near[1] then near[1]:Despawn() end
			if near[2] then near[2].Position.x = 50 end
			World:Spawn({ Position = {} })
			World:Near({}, 9)
			error("no")
		end })
		Commands:Define("look", { from = "player", run = function()
			local there = 0
			for _, at in World:Query("Position") do there = there + (at.x <= 9 and 1 or 0) end
			print(#World:Near({}, 9) == there)
		end })`)
	player := g.join("p")
	for _, name := range []string{"fail", "look", "fail", "fail", "look", "fail", "look"} {
		g.Submit(player, systems.Request{Name: name})
	}
	testkit.ErrorContains(t, g.Tick(), "no")
	g.wantPrinted("true; true; true")
}
