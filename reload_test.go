package tickwire_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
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
	testkit.NoError(t, err)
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
			testkit.NoError(t, e.AddSystem(systems.Func("late", func(*systems.Tick) error { return nil })))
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
	testkit.NoError(t, e.Send("boom", ecs.Fields{"n": 5}, 2.0/30))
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
	testkit.Contains(t, fmt.Sprint(e.Tick()), "game.lua:1", "late")
	e.tick()
}

func TestChangedSettingsWaitForARestart(t *testing.T) {
	e := edit(t, script(""))
	e.save(files{"game.json": `{"tickRate": 60}`, "game.lua": `print("new")`})
	e.wantPrinted("new")
	testkit.Contains(t, fmt.Sprint(e.game.Warnings()), "game.json", "restart")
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
	testkit.Contains(t, fmt.Sprint(edit(t, script("")).game.Reload(e.Room)), "another game")
	testkit.NoError(t, e.AddSystem(systems.Func("s", func(*systems.Tick) error { return e.game.Reload(e.Room) })))
	testkit.Contains(t, fmt.Sprint(e.Tick()), "during its tick")
	e.Release()
	testkit.Contains(t, fmt.Sprint(e.game.Reload(e.Room)), "released")
	if _, err := tickwire.New("go").Reread(); !errors.Is(err, tickwire.ErrNoFolder) {
		t.Errorf("got %v", err)
	}
}

func TestAChangedFieldKeepsItsValuesOrIsRefused(t *testing.T) {
	const ab = `{ type = "enum", values = { "a", "b" } }`
	for _, c := range []struct{ from, value, to, kept, refusal string }{
		{from: `"int"`, value: `7`, to: `"double"`, kept: `7`},
		{from: `"int"`, value: `7`, to: `{ type = "float", default = 1, precision = 0.5, send = "owner" }`, kept: `7`},
		{from: `"float"`, value: `0.5`, to: `"double"`, kept: `0.5`},
		{from: `"double"`, value: `3`, to: `"int"`, kept: `3`},
		{from: `"double"`, value: `0/0`, to: `"float"`, kept: `"NaN"`},
		{from: `"int[]"`, value: `{ 1, 2 }`, to: `"double[]"`, kept: `[1, 2]`},
		{from: ab, value: `"b"`, to: `{ type = "enum", values = { "b", "c", "d" } }`, kept: `"b"`},
		{from: ab, value: `"b"`, to: `"string"`, kept: `"b"`},
		{from: `"string"`, value: `"b"`, to: ab, kept: `"b"`},
		{from: `"float"`, value: `0.5`, to: `"int"`, refusal: "whole number"},
		{from: `"double"`, value: `0.1`, to: `"float"`, refusal: "0.1 would be rounded"},
		{from: `"int"`, value: `16777217`, to: `"float"`, refusal: "rounded"},
		{from: `"double[]"`, value: `{ 1, 0.1 }`, to: `"float[]"`, refusal: "item 2"},
		{from: `"int"`, value: `1`, to: `"string"`, refusal: "expected a string"},
		{from: `"int"`, value: `1`, to: `"entity"`, refusal: "expected an entity"},
		{from: `"int"`, value: `1`, to: `"int[]"`, refusal: "expected a list"},
		{from: ab, value: `"b"`, to: `{ type = "enum", values = { "a" } }`, refusal: `"b"`},
		{from: `"int"`, value: `1`, to: `nil`, refusal: "no longer declared"},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			e := edit(t, script(fmt.Sprintf(`World:Component("C", { f = %s, g = "bool" })
World:OnStart(function() World:Spawn({ C = { f = %s, g = true } }) end)`, c.from, c.value)))
			next := script(fmt.Sprintf("\n"+`World:Component("C", { added = { type = "int", default = 9 }, g = "bool", f = %s })`, c.to))
			if c.refusal != "" {
				e.refuse(next, "game.lua:2: C.f", "entity 1", c.refusal)
				e.World().Despawn(1)
				e.save(next)
				return
			}
			e.save(next)
			testkit.Contains(t, e.dump(), `"C": {"added": 9, "g": true, "f": `+c.kept+`}`)
		})
	}
}

func TestAComponentCanGoOnceUnusedAndComeBackDifferent(t *testing.T) {
	e := edit(t, script(`World:Component("C", { n = "int" }) World:OnStart(function() World:Spawn({ C = {} }) World:Spawn({ C = {} }) end)`))
	e.refuse(script(""), "game.lua:1", "C would be lost on 2 entities")
	e.World().Store(ecs.MainStore).Clear()
	e.save(script(""))
	if _, err := e.World().Component("C"); err == nil {
		t.Error("C is still known")
	}
	e.save(files{
		"game.lua":      `World:Component("c", { n = "int" }) World:OnLoad(function() World:Spawn("a"):Despawn() end)`,
		"assets/a.json": `{"components": {"C": {"n": 1}}}`,
	})
	e.save(files{
		"game.lua":      `World:Component("C", { n = { type = "string", default = "back" } }) World:OnLoad(function() World:Spawn({ C = {} }) end)`,
		"assets/a.json": deleted,
	})
	e.tick()
	testkit.Contains(t, e.dump(), `"C": {"n": "back"}`)
}

func TestAComponentMustKeepMatchingItsGoStruct(t *testing.T) {
	type Fuel struct{ Litres int32 }
	bind := func(room *tickwire.Room) error { _, err := ecs.Register[Fuel](room.World()); return err }
	game := script(`World:Component("Fuel", { litres = "int" })`)
	early, late := edit(t, game, bind), edit(t, game)
	testkit.NoError(t, bind(late.Room))
	for _, e := range []*edited{early, late} {
		car, err := e.World().Spawn(nil, Fuel{40})
		testkit.NoError(t, err)
		e.refuse(script("\n"+`World:Component("Fuel", { litres = "double" })`), "game.lua:2", "the Go type")
		e.save(script(`World:Component("Fuel", { litres = { type = "int", default = 5, send = "owner" } })`))
		e.save(script(""))
		if fuel := ecs.NewMap[Fuel](e.World()).Get(car); fuel.Litres != 40 {
			t.Errorf("got %+v", fuel)
		}
	}
}

func TestAssetsCountForNewSpawns(t *testing.T) {
	const spawner = `World:OnLoad(function() for _, name in ipairs({ "orc", "rock" }) do
  local ok, e = pcall(World.Spawn, World, name)
  print(ok and e.Health.current .. "/" .. e.Health.max or "unknown")
end end)`
	health := func(extends, fields string) string {
		return `{` + extends + `"components": {"Health": {` + fields + `}}}`
	}
	e := edit(t, files{"game.lua": spawner, "assets/orc.json": health("", `"current": 1`)}, func(room *tickwire.Room) error {
		_, err := room.World().DefineAsset("rock", "", components.Health{Current: 7, Max: 7})
		return err
	})
	e.wantPrinted("1/100, 7/7")
	for _, step := range []struct {
		changes files
		want    string
	}{
		{files{"assets/orc.json": health("", `"current": 2`), "assets/rock.json": health(`"extends": "rock", `, `"max": 8`)}, "2/100, 7/8"},
		{files{"mods/m/assets/orc.json": health(`"extends": "orc", `, `"max": 3`), "assets/rock.json": health(`"extends": "rock", `, `"current": 6`)}, "2/3, 6/7"},
		{files{"mods/m/assets/orc.json": deleted, "assets/orc.json": deleted, "assets/rock.json": deleted}, "unknown, 7/7"},
		{files{"assets/orc.json": health(`"extends": "rock", `, ``)}, "7/7, 7/7"},
	} {
		e.save(step.changes)
		e.wantPrinted(step.want)
		testkit.Contains(t, e.dump(), `{"id": 1, "store": "main", "asset": "orc", "components": {"Health": {"current": 1, "max": 100}}}`)
		version := e.World().SchemaVersion()
		if e.save(nil); e.World().SchemaVersion() != version {
			t.Errorf("the same assets again changed the schemas after %v", step.changes)
		}
		e.wantPrinted(step.want)
	}
}

func TestAChangedDefaultReachesAssetsButNotEntities(t *testing.T) {
	game := func(n int) string {
		return fmt.Sprintf(`World:Component("C", { n = { type = "int", default = %d } })
World:OnLoad(function() World:Spawn("a") for _, c in World:Query("C") do print(c.n) end end)`, n)
	}
	e := edit(t, files{"game.lua": game(1), "assets/a.json": `{"components": {"C": {}}}`})
	e.wantPrinted("1")
	e.save(script(game(2)))
	e.wantPrinted("1, 2")
}

const ownNames = `World:Component("Velocity", { x = "float", gear = "int" })
	World:OnStart(function() World:Spawn("car") end)
	World:System("show", { query = { "Position", "Velocity" }, each = function(at, velocity) print(at.x, velocity.gear) end })`

func ownNamesGame(more string) files {
	return files{"game.lua": ownNames + more, "assets/car.json": `{"components": {"Position": {}, "Velocity": {"x": 30, "gear": 2}}}`}
}

func (e *edited) wantWarning(text string) {
	e.t.Helper()
	report, err := e.game.Check(e.t.Context())
	testkit.NoError(e.t, err)
	testkit.Contains(e.t, fmt.Sprint(report.Warnings), text)
}

func TestAGamesOwnComponentTakesABuiltInsName(t *testing.T) {
	e := edit(t, ownNamesGame(""))
	e.save(ownNamesGame(" -- edited"))
	testkit.NoError(t, e.Tick())
	restored := startRoom(t, e.game, tickwire.RoomConfig{
		State: e.AppendState(nil), Print: func(line string) { e.printed = append(e.printed, line) },
	})
	testkit.NoError(t, restored.Tick())
	if got := strings.Join(e.printed, "; "); got != "0 2; 0 2; 0\t2" {
		t.Errorf("printed %q, want a car that the built-in movement leaves alone", got)
	}
	e.wantWarning(`its own component "Velocity", so the built-in one is off`)
}

func TestAGamesOwnSystemTakesABuiltInsName(t *testing.T) {
	e := edit(t, script(`World:OnStart(function() World:Spawn({ Position = {}, Velocity = { x = 30 } }) end)
		World:System("movement", { query = "Position", each = function(at) at.x = at.x + 100 print(at.x) end })`))
	testkit.NoError(t, e.Tick())
	if got := strings.Join(e.printed, "; "); got != "100; 200" {
		t.Errorf("printed %q", got)
	}
	e.wantWarning(`its own system "movement", so the built-in one is off`)
}

func TestAGoStructTakesABuiltInsNameBeforeTheStartOnly(t *testing.T) {
	type Health struct{ Hearts string }
	e := edit(t, script(`World:OnStart(function() print(World:First("Health").Health.hearts) end)`), func(room *tickwire.Room) error {
		_, err := room.World().Spawn(nil, components.Health{Current: 7}, Health{"three"})
		return err
	})
	builtin := ecs.NewQuery1[components.Health](e.World()).First()
	if fmt.Sprint(e.printed) != "[three]" || e.Builtins().Health.Get(builtin).Current != 7 {
		t.Errorf("printed %q, or the built-in has lost its value", e.printed)
	}
	_, err := ecs.Register[Health](edit(t, script("")).World())
	testkit.Contains(t, fmt.Sprint(err), "cannot both be the component Health")
}

func TestAReloadCannotChangeWhoHasABuiltInsName(t *testing.T) {
	const own = `World:Component("Health", { current = "int", max = "int" })`
	testkit.Contains(t, fmt.Sprint(edit(t, script("")).try(script(own))), "game.lua:1", "needs a restart")
	testkit.Contains(t, fmt.Sprint(edit(t, script(own)).try(script(""))), "game.lua:1", "needs a restart")
}
