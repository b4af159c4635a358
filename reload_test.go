package tickwire_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func TestReloadSwapsRulesAndKeepsTheRest(t *testing.T) {
	version := func(v string) files {
		return script(strings.ReplaceAll(`print("top V")
World:OnStart(function() print("start V") World:Spawn({ Health = {} }) Commands:Send("later", {}, { delay = 2/30 }) end)
World:OnLoad(function() print("load V", World:Count("Health"), #Players:GetAll()) end)
World:System("s", { run = function() print("system V") end })
Commands:Define("later", { run = function() print("later V") end })
Commands:Define("now", { from = "player", run = function() print("now V") Events:Emit("e") end })
Events:On("e", function() print("event V") end)
Events:OnAdded("Health", function() print("added V") end)`, "V", v))
	}
	e := edit(t, version("1"))
	e.wantPrinted("top 1, start 1, load 1 1 0, system 1, added 1")
	player, err := e.Join(systems.Applicant{Name: "p"})
	succeed(t, err)
	e.Submit(player, systems.Request{Name: "now"})
	schemas := e.World().SchemaVersion()
	e.save(version("2"))
	e.tick()
	e.wantPrinted("top 2, load 2 1 1, now 2, later 2, system 2, event 2")
	if e.World().SchemaVersion() != schemas {
		t.Error("the schemas changed")
	}
}

func TestHandlersHearOnlyWhatHappensAfterAReload(t *testing.T) {
	const handlers = `
World:OnStart(function() World:Spawn({ C = {}, Health = {} }) end)
Events:OnChanged("C", function() print("changed") end)
Events:OnAdded("C", function(e) print("C", e.id) end)`
	e := edit(t, script(`World:Component("C", { a = "int" })`+handlers))
	e.wantPrinted("C 1")
	e.save(script(`World:Component("C", { a = "int", b = { type = "int", default = 3 } })` + handlers))
	e.save(script(`World:Component("C", { b = { type = "int", default = 4 }, a = "double" })` + handlers + `
Events:OnAdded("Health", function(e) print("Health", e.id) end)
World:OnLoad(function() World:Spawn({ Health = {} }) end)`))
	e.tick()
	e.wantPrinted("Health 2")
}

func TestReloadSwitchesRulesOnAgain(t *testing.T) {
	goRuns := 0
	e := edit(t, files{
		"game.json": `{"limits": {"instructions": 10000}}`,
		"game.lua":  `World:System("s", { run = function() print("run") while Time.Tick > 1 do end end })`,
	}, func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("go", func(tick *systems.Tick) error {
			if goRuns++; tick.Number > 1 {
				return systems.ErrOverrun
			}
			return nil
		}))
	})
	for range 8 {
		_ = e.Tick()
	}
	e.wantPrinted("run, run, run, run")
	e.save(nil)
	_ = e.Tick()
	if e.wantPrinted("run"); goRuns != 5 {
		t.Errorf("the Go system ran %d times, want 5", goRuns)
	}
}

func TestBrokenEditsAreRefusedWhileTheOldCodeRunsOn(t *testing.T) {
	const good = `World:System("dice", { run = function() print(math.random(1000000)) end })`
	// Each edit first does what would leave a trace.
	const trace = `print("top", math.random()) World:Component("New", { n = "int" })
World:System("new", { query = { "New" }, store = "fresh", each = function() end })
`
	for name, c := range map[string]struct {
		changes files
		want    []string
	}{
		"syntax":        {script(trace + "if"), []string{"game.lua:3"}},
		"top level":     {script(trace + `error("boom")`), []string{"game.lua:3", "boom"}},
		"endless":       {script(trace + `while true do end`), []string{"game.lua:3"}},
		"unknown name":  {script(trace + `Events:OnAdded("Helth", print)`), []string{"game.lua:3", `"Health"`}},
		"OnLoad":        {script(trace + `World:OnLoad(function() World:Spawn({}) error("boom") end)`), []string{"game.lua:3", "boom"}},
		"OnStart":       {script(trace + `World:OnStart(function() error("boom") end)`), []string{"game.lua:3", "boom"}},
		"cycle":         {script(trace + `World:System("a", { run = print, before = "new", after = "new" })`), []string{"game.lua:", "cycle"}},
		"Go's name":     {script(trace + `World:System("late", { run = print })`), []string{"game.lua:3", "in a script and in Go"}},
		"a mod":         {files{"game.lua": trace, "mods/m/game.lua": "\nerror('boom')"}, []string{"mods/m/game.lua:2"}},
		"unused script": {files{"game.lua": trace, "scripts/x.lua": "\nif"}, []string{"scripts/x.lua:2"}},
		"no game":       {script(deleted), []string{"no game.lua"}},
		"settings":      {files{"game.json": `{"tickRat": 1}`}, []string{"game.json:1"}},
		"asset": {
			files{"game.lua": trace, "assets/a.json": "{}", "assets/b.json": "{\n\"components\": {\"New\": {\"m\": 1}}}"},
			[]string{"assets/b.json:2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			first := files{"game.lua": good, "game.json": `{"limits": {"instructions": 100000}}`}
			e, twin := edit(t, first), edit(t, first)
			succeed(t, e.AddSystem(systems.Func("late", func(*systems.Tick) error { return nil })))
			e.refuse(c.changes, c.want...)
			e.tick()
			twin.tick()
			e.wantPrinted(strings.Join(twin.printed, ", "))
		})
	}
}

func TestTopLevelsDrawTheSameNumbersAgainAndLeaveTheRoomsAlone(t *testing.T) {
	game := script(`local wind = math.random() World:System("s", { run = function() print(wind, math.random()) end })`)
	e, twin := edit(t, game), edit(t, game)
	e.save(nil)
	e.tick()
	twin.tick()
	e.wantPrinted(strings.Join(twin.printed, ", "))
}

func TestAWaitingCommandMustStillFit(t *testing.T) {
	define := func(params string) files {
		return script("\n" + `Commands:Define("boom", { params = { ` + params + ` }, run = function(p) print(p.n, p.m) end })`)
	}
	e := edit(t, define(`n = "int"`))
	succeed(t, e.Send("boom", ecs.Fields{"n": 5}, 2.0/30))
	e.refuse(script(""), `game.lua:2: command "boom" is still waiting to run in tick 3`, "no longer defined")
	for _, params := range []string{``, `n = "string"`, `n = "entity"`, `n = "int", m = "int"`, `n = { type = "int", max = 4 }`} {
		e.refuse(define(params), `game.lua:2: command "boom"`, "no longer fits")
	}
	e.save(define(`n = "double", m = { type = "int", default = 7 }`))
	e.tick()
	e.tick()
	e.wantPrinted("5 7")
	e.save(script(""))
}

func TestAFaultOfOnLoadInTheLiveRoomComesWithTheNextTick(t *testing.T) {
	e := edit(t, script(""))
	e.save(script(`World:OnLoad(function() assert(Time.Tick == 0, "late") end)`))
	wantTexts(t, fmt.Sprint(e.Tick()), "game.lua:1", "late")
	e.tick()
}

func TestChangedSettingsWaitForARestart(t *testing.T) {
	e := edit(t, script(""))
	e.save(files{"game.json": `{"tickRate": 60}`, "game.lua": `print("new")`})
	e.wantPrinted("new")
	wantTexts(t, fmt.Sprint(e.game.Warnings()), "game.json", "restart")
	if rate := e.game.Settings.TickRate; rate != 30 {
		t.Errorf("the tick rate is %d", rate)
	}
	if e.save(files{"game.json": deleted}); len(e.game.Warnings()) > 0 {
		t.Errorf("warnings with the first settings back: %q", e.game.Warnings())
	}
}

func TestSetupsDoNotRunAgainInTheLiveRoom(t *testing.T) {
	runs := map[*tickwire.Room]int{}
	e := edit(t, script(""), func(room *tickwire.Room) error {
		runs[room]++
		room.OnLoad(func() error { runs[room] += 10; return nil })
		return nil
	})
	if e.save(nil); runs[e.Room] != 21 {
		t.Errorf("got %d, want 21: one set-up and two OnLoads", runs[e.Room])
	}
}

func TestReloadRefusesMisuse(t *testing.T) {
	e := edit(t, script(""))
	wantTexts(t, fmt.Sprint(edit(t, script("")).game.Reload(e.Room)), "another game")
	succeed(t, e.AddSystem(systems.Func("s", func(*systems.Tick) error { return e.game.Reload(e.Room) })))
	wantTexts(t, fmt.Sprint(e.Tick()), "during its tick")
	e.Release()
	wantTexts(t, fmt.Sprint(e.game.Reload(e.Room)), "released")
	if _, err := tickwire.New("go").Reread(); !errors.Is(err, tickwire.ErrNoFolder) {
		t.Errorf("got %v", err)
	}
}
