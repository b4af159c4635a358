package tickwire_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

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
			wantTexts(t, e.dump(), `"C": {"added": 9, "g": true, "f": `+c.kept+`}`)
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
	wantTexts(t, e.dump(), `"C": {"n": "back"}`)
}

func TestAComponentMustKeepMatchingItsGoStruct(t *testing.T) {
	type Fuel struct{ Litres int32 }
	bind := func(room *tickwire.Room) error { _, err := ecs.Register[Fuel](room.World()); return err }
	game := script(`World:Component("Fuel", { litres = "int" })`)
	early, late := edit(t, game, bind), edit(t, game)
	succeed(t, bind(late.Room))
	for _, e := range []*edited{early, late} {
		car, err := e.World().Spawn(nil, Fuel{40})
		succeed(t, err)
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
		wantTexts(t, e.dump(), `{"id": 1, "store": "main", "asset": "orc", "components": {"Health": {"current": 1, "max": 100}}}`)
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
