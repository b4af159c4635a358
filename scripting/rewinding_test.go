package scripting_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestSeenByRewindsEachQuestion(t *testing.T) {
	g := setup{room: systems.Config{TickRate: 10, MaxRewindSeconds: 0.5}, script: `
		World:OnStart(function() World:Spawn({ Position = {}, Velocity = { x = 10 }, Collider = {} }) end)
		Commands:Define("look", { from = "player", run = function(_, player)
			for _, filter in ipairs({ { seenBy = player }, { seenBy = nil } }) do
				print(World:Raycast({}, { x = 1 }, 99, filter).distance, #World:Near({ x = 7.5 }, 1, filter), World:Nearest({}, 8, filter) ~= nil)
			end
			print(Players:GetPing(player))
		end })`}.start(t)
	player := g.join("p")
	g.Step(10)
	g.SetLatency(player, systems.Latency{RoundTrip: 150_400 * time.Microsecond})
	g.Submit(player, systems.Request{Name: "look", Drawn: 7.5})
	g.Step(1)
	g.wantPrinted("7 1 true; 9.5 0 false; 150")
}

func TestMistakesInRewindingNameTheirCause(t *testing.T) {
	for call, want := range map[string]string{
		`World:Near({}, 1, { seenBy = player })`:          `World:Near: seenBy needs past positions`,
		`World:Near({}, 1, { seenBy = World:Spawn({}) })`: `seenBy must be a player of this room`,
		`World:Near({}, 1, { seenBy = 3 })`:               `seenBy must be`,
		`World:Near({}, 1, { seenby = player })`:          `did you mean "seenBy"?`,
		`Players:GetPing(World:Spawn({}))`:                `is not a player in this room`,
	} {
		g := start(t, `Commands:Define("ask", { from = "player", run = function(_, player) `+call+` end })`)
		g.Submit(g.join("p"), systems.Request{Name: "ask"})
		testkit.ErrorContains(t, g.Tick(), want)
	}
}
