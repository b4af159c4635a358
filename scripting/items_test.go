package scripting_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// crowd spawns n entities whose Team.id counts from 1, and prints in each tick how many have been healed.
func crowd(n int) string {
	return fmt.Sprintf(`World:OnStart(function() for id = 1, %d do World:Spawn({ Team = { id = id }, Health = { current = 0 } }) end end)
		World:System("count", { stage = "pre", run = function()
			if Time.Tick == 1 then return end
			local healed = 0
			for _, health in World:Query("Health") do healed = healed + health.current end
			print(healed)
		end })
		`, n)
}

func TestAnErrorSkipsOnlyItsOwnItem(t *testing.T) {
	const heal = ` health.current = team.id % 100 == 1 and 1e30 or 1 `
	for name, rule := range map[string]string{
		"compiled":    `World:System("heal", { query = { "Team", "Health" }, each = function(team, health)` + heal + `end })`,
		"interpreted": `World:System("heal", { query = { "Team", "Health" }, each = function(team, health) touched = true` + heal + `end })`,
		"handler":     `Events:OnAdded("Team", function(e, team) local health = e.Health` + heal + `end)`,
	} {
		t.Run(name, func(t *testing.T) {
			g := start(t, crowd(1000)+rule)
			testkit.ErrorContains(t, g.Tick(), "game.lua:8: ")
			_ = g.Tick() // a system fails again
			g.wantPrinted("990")
			if log := g.Log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "count=10 ") {
				t.Errorf("logged %s", log)
			}
			if how := g.describe("heal"); name != "handler" && !strings.HasPrefix(how, name) {
				t.Errorf("the system is %s", how)
			}
		})
	}
}

// onCrowd returns a system and two handlers that each run body, with an entity e, for the whole crowd.
func onCrowd(body string) map[string]string {
	return map[string]string{
		"each":    `World:System("s", { with = "Team", each = function(e) ` + body + ` end })`,
		"changes": `Events:OnAdded("Team", function(e) ` + body + ` end)`,
		"events": `World:OnLoad(function() for e in World:Query("Team") do Events:Emit("e", e) end end)
			Events:On("e", function(e) ` + body + ` end)`,
	}
}

func TestTheBudgetGrowsWithEachFinishedItem(t *testing.T) {
	for name, rule := range onCrowd(`for _ = 1, 1000 do end e.Health.current = 1`) {
		t.Run(name, func(t *testing.T) {
			setup{script: crowd(500) + rule, instructions: 20_000}.start(t).ticks(2).wantPrinted("500")
		})
	}
}

func TestEachItemMayTakeMostOfTheBudget(t *testing.T) {
	const work = `for _ = 1, 15000 do end e.Health.current = 1 `
	rules := onCrowd(work + `Events:Emit("done")`)
	rules["second round"] = `World:OnLoad(function() Events:Emit("e") Events:Emit("all") end)
		Events:On("all", function() for e in World:Query("Team") do Events:Emit("e", e) end end)
		Events:On("e", function(e) if e then ` + work + ` end end)`
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) {
			setup{script: crowd(50) + rule, instructions: 20_000}.start(t).ticks(2).wantPrinted("50")
		})
	}
}

func TestAnEndlessLoopGainsNothingFromOtherItems(t *testing.T) {
	for _, from := range []int{1, 400} {
		for name, rule := range onCrowd(fmt.Sprintf(`while e.Team.id >= %d do turns = turns + 1 end`, from)) {
			t.Run(fmt.Sprint(name, from), func(t *testing.T) {
				g := setup{instructions: 20_000, script: crowd(500) + rule + ` turns = 0
					World:System("turns", { stage = "pre", run = function() if Time.Tick == 2 then print(turns > 500, turns < 5000) end end })`}.start(t)
				if err := g.Tick(); !errors.Is(err, systems.ErrOverrun) {
					t.Errorf("got %v", err)
				}
				_ = g.Tick() // a system overruns again
				g.wantPrinted("0; true true")
			})
		}
	}
}

func TestTheBudgetEndsALongRowOfFailures(t *testing.T) {
	for name, rule := range onCrowd(`calls = calls + 1 error("no " .. e.id)`) {
		t.Run(name, func(t *testing.T) {
			g := setup{instructions: 20_000, script: crowd(1000) + rule + ` calls = 0
				World:System("calls", { stage = "pre", run = function() if Time.Tick == 2 then print(calls > 100, calls < 200) end end })`}.start(t)
			testkit.ErrorContains(t, g.Tick(), "no 1")
			if log := g.Log.String(); strings.Count(log, "\n") > 2 || !strings.Contains(log, "budget exceeded") {
				t.Errorf("logged %s", log)
			}
			_ = g.Tick() // a system fails again
			g.wantPrinted("0; true true")
		})
	}
}

func TestAHandlerThatFeedsItselfRunsOut(t *testing.T) {
	g := setup{instructions: 20_000, script: `World:OnStart(function() Events:Emit("e") end)
		Events:On("e", function() Events:Emit("e") Events:Emit("e") end)`}.start(t)
	if err := g.Tick(); !errors.Is(err, systems.ErrOverrun) {
		t.Errorf("got %v", err)
	}
}

func TestACostlyHandlerThatFeedsItselfStopsWithinItsBudget(t *testing.T) {
	const work = `calls = calls + 1 for _ = 1, 100000 do end `
	for name, rule := range map[string]string{
		"emits":  `Events:On("e", function() ` + work + `for _ = 1, 30 do Events:Emit("e") end end)`,
		"spawns": `Events:OnAdded("Team", function() ` + work + `for _ = 1, 30 do World:Spawn({ Team = {} }) end end)`,
	} {
		t.Run(name, func(t *testing.T) {
			g := setup{instructions: 500_000, script: rule + ` calls = 0
				World:OnStart(function() Events:Emit("e") World:Spawn({ Team = {} }) end)
				World:System("calls", { stage = "pre", run = function() if Time.Tick == 2 then print(calls > 2, calls < 9) end end })`}.start(t)
			if err := g.Tick(); !errors.Is(err, systems.ErrOverrun) {
				t.Errorf("got %v", err)
			}
			_ = g.Tick() // The handler may overrun again.
			g.wantPrinted("true true")
		})
	}
}
