package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

func TestMistakesInARule(t *testing.T) {
	const e = `local e = World:Spawn({ All = {}, Bag = { n = { 1 } } }) `
	for body, want := range map[string]string{
		`World.Spawn("mage")`:                                  `write World:Spawn(...) with a colon`,
		`World:Spwan("mage")`:                                  `World has no member "Spwan" (did you mean "Spawn"?)`,
		`World:Spawn("mgae")`:                                  `(did you mean "mage"?)`,
		`World:Spawn()`:                                        `World:Spawn: argument 1 (what) must be a string or a table, got nil`,
		`World:Spawn({}, {})`:                                  `one table of components`,
		`World:Spawn({ "Tag" })`:                               `components are given by name`,
		`World:Spawn({ Tag = true })`:                          `Tag: expected a table of fields, or {} for none, got boolean`,
		`World:Spawn({ Position = { 1, 2 } })`:                 `Position: fields are given by name`,
		`World:Spawn({ Helth = {} })`:                          `(did you mean "Health"?)`,
		`World:Spawn({ Health = { currnt = 1 } })`:             `(did you mean "current"?)`,
		`World:Query("Tag", {})`:                               `argument 2 (...) must be a string, got table`,
		`World:Count("tag")`:                                   `(did you mean "Tag"?)`,
		`World:Store("")`:                                      `a store needs a name`,
		`World:Near({ x = "1" }, 1)`:                           `x must be a number`,
		`World:Near({ X = 1 }, 1)`:                             `has no x, y or z`,
		`World:Near({}, 1, {}, "Tag")`:                         `World:Near takes only (position, radius, filter), so argument 4 is one too many`,
		`World:Spawn({}):Despawn(nil, 2)`:                      `entity:Despawn takes no arguments, so argument 2 is one too many`,
		`World:Near({}, -1)`:                                   `the radius cannot be -1`,
		`World:System("late", {})`:                             `World:System declares, so call it at the top level`,
		`Events:On("late", print)`:                             `Events:On declares`,
		`Commands:Send("none")`:                                `unknown command "none"`,
		`Commands:Send("x", {}, { dealy = 1 })`:                `(did you mean "delay"?)`,
		`Events:Emit("x", { print })`:                          `event "x": a function is not data`,
		`local t = {} t.t = t Events:Emit("x", t)`:             `contains itself`,
		`print(Time.delta)`:                                    `Time has no member "delta" (did you mean "Delta"?)`,
		`Time.Delta = 1`:                                       `Time is read-only`,
		`Room.Name = "x"`:                                      `Room is read-only`,
		`Room:SetOpen("no")`:                                   `must be a boolean, got string`,
		`require("missing")`:                                   `cannot require "missing": no such script`,
		e + `Events:Emit("x", { [e] = 1 })`:                    `a key must be a string, a number or a boolean, got Entity`,
		e + `World:Near(e, 1)`:                                 `has no Position`,
		e + `print(e.All + Vector3.up)`:                        `copy its fields`,
		e + `Vector3.Distance(e.All, e.All)`:                   `copy its fields`,
		e + `Vector3.Distance(e, e)`:                           `(Vector3 expected, got Entity)`,
		e + `e.Despawn()`:                                      `write entity:Despawn(...) with a colon`,
		e + `e:despawn()`:                                      `(did you mean "Despawn"?)`,
		e + `print(e.Helth)`:                                   `no member or component "Helth" (did you mean "Health"?)`,
		e + `print(e.Health.current)`:                          `attempt to index`,
		e + `e.Health = {}`:                                    `use entity:Add`,
		e + `e:Despawn() e:Add("Tag")`:                         `cannot add Tag to entity 2`,
		e + `print(e.All.nope)`:                                `All has no field "nope"`,
		e + `e.All.nope = 1`:                                   `All has no field "nope"`,
		e + `e.All.i = 0.5`:                                    `All.i: expected a whole number`,
		e + `e.All.i = 2^31`:                                   `out of range`,
		e + `e.All.i = "1"`:                                    `All.i: expected a number`,
		e + `e.All.r = 2`:                                      `All.r: expected an entity`,
		e + `e.All.e = "wlak"`:                                 `(did you mean "walk"?)`,
		e + `e.All.s = print`:                                  `All.s: a function is not data`,
		e + `local a = e.All e:Remove("All") a.i = 1`:          `entity 2 no longer has this All`,
		e + `local a = e.All e:Despawn() print(a.i)`:           `this All belongs to entity 2, which is gone`,
		e + `e.Bag.n[3] = 1`:                                   `Bag.n: the index must be a whole number from 1 to 2, not 3`,
		e + `table.insert(e.Bag.n, 0, 1)`:                      `from 1 to 2, not 0`,
		e + `table.remove(e.Bag.n, 5)`:                         `not 5`,
		e + `table.insert(e.Bag.n, "x")`:                       `Bag.n: expected a number`,
		e + `pairs(e.All)({})`:                                 `this iterator cannot walk a table`,
		e + `e:Owned()`:                                        `entity 2 is not a player`,
		e + `Players:Kick(e)`:                                  `is not a player`,
		e + `Players:NotifyOne("x", {})`:                       `argument 1 (player) must be an entity, got string`,
		e + `World:Store("s"):Hide(e)`:                         `is not a player`,
		e + `for i = 1, 70000 do table.insert(e.Bag.n, i) end`: `at most 65535 items`,
	} {
		t.Run(body, func(t *testing.T) {
			inRule(t, body, func(_ *game, err error) { testkit.ErrorContains(t, err, `system "s": game.lua:1: `, want) })
		})
	}
}

func TestDataThatGrowsTooLargeAtAKeySaysSo(t *testing.T) {
	_, err := setup{script: `World:OnStart(function()
		local t = {}
		for i = 1, 2^18 - 2 do t[i] = true end
		t[#t + 1] = { last = true }
		Events:Emit("x", t)
	end)`}.try(t)
	testkit.ErrorContains(t, err, "the data has more than 262144 values")
}

func TestMistakesInDeclarations(t *testing.T) {
	for script, want := range map[string]string{
		`x = = 1`:                                                                            `unexpected symbol`,
		`World:Spawn({})`:                                                                    `World:Spawn cannot be called at the top level`,
		`World:Store("s"):Count()`:                                                           `store:Count cannot be called at the top level`,
		`Commands:Send("x")`:                                                                 `cannot be called at the top level`,
		`World:OnStart()`:                                                                    `must be a function, got nil`,
		`World:Component("Position")`:                                                        `is built in`,
		`World:Component("Add")`:                                                             `hidden by entity.Add`,
		`World:Component("a b")`:                                                             `letters, digits and underscores`,
		`World:Component("A") World:Component("A")`:                                          `declared twice; the first is at game.lua:2`,
		`World:Component("A", { "x" })`:                                                      `fields are declared by name`,
		`World:Component("A", { x = 1 })`:                                                    `field x: fields are declared by name`,
		`World:Component("A", { x = {} })`:                                                   `it needs a type`,
		`World:Component("A", { x = "flaot" })`:                                              `(did you mean "float"?)`,
		`World:Component("A", { x = "table" })`:                                              `entity, or a list such as int[]`,
		`World:Component("A", { x = "int[][]" })`:                                            `"int[][]" is a list of lists`,
		`World:Component("A", { x = { type = "int", defalt = 1 } })`:                         `unknown option "defalt" (did you mean "default"?)`,
		`World:Component("A", { x = { type = "int", default = "a" } })`:                      `the default of A.x`,
		`World:Component("A", { x = { type = "int", send = "ownr" } })`:                      `(did you mean "owner"?)`,
		`for i = 1, 1024 do World:Component("C" .. i) end`:                                   `the limit is 1024 types`,
		`World:System("", {})`:                                                               `a system needs a name`,
		`World:System("s", {})`:                                                              `either each`,
		`World:System("s", { each = print })`:                                                `each needs a query`,
		`World:System("s", { run = print, query = "Team" })`:                                 `are for each`,
		`World:System("s", { run = 1 })`:                                                     `run must be a function, got number`,
		`World:System("s", { run = print, every = 0.5 })`:                                    `every must be a whole number`,
		`World:System("s", { run = print, stage = "pots" })`:                                 `(did you mean "post"?)`,
		`World:System("s", { run = print, after = "movemnt" })`:                              `(did you mean "movement"?)`,
		`World:System("s", { each = print, query = { Team = 1 } })`:                          `query must be a list of strings`,
		`World:System("s", { each = print, query = "Team", without = "Team" })`:              `both with and without "Team"`,
		`for _ = 1, 2 do World:System("s", { run = print }) end`:                             `system "s" is declared twice`,
		`for _ = 1, 2 do Commands:Define("c", { run = print }) end`:                          `command "c" is declared twice`,
		`Commands:Define("c", {})`:                                                           `needs a function run`,
		`Commands:Define("c", { run = print, from = "players" })`:                            `(did you mean "player"?)`,
		`Commands:Define("c", { run = print, params = { x = { type = "bool", min = 1 } } })`: `min and max are for numbers`,
		`Events:OnAdded("Team", print, { wth = "Aim" })`:                                     `(did you mean "with"?)`,
		`Events:Watch("Owner", "Health", print)`:                                             `as in "Guard.ward"`,
		`Events:Watch("Team.id", "Health", print)`:                                           `not entity`,
		`while true do end`:                                                                  `instruction budget exceeded`,
	} {
		t.Run(script, func(t *testing.T) {
			_, err := setup{script: "\n" + script, instructions: 100_000}.try(t)
			testkit.ErrorContains(t, err, "game.lua:2: ", want)
		})
	}
}

func TestLinkReportsEveryMistake(t *testing.T) {
	_, err := setup{script: `World:System("s", { query = "Helth", without = "Teem", each = print })
		Events:OnChanged("Posiion", print)
		Events:Watch("Ownr.player", "Health", print)`}.try(t)
	testkit.ErrorContains(t, err, `game.lua:1: system "s": unknown component "Helth"`, `game.lua:1: system "s": unknown component "Teem"`,
		`game.lua:2: Events:OnChanged: unknown component "Posiion"`, `game.lua:3: Events:Watch: unknown component "Ownr"`)
}

func TestABrokenProgramLeavesARunningRoomAlone(t *testing.T) {
	g := start(t, `World:System("s", { run = function() print("old") end })`)
	components, stores := len(g.World().Components()), len(g.World().Stores())
	load := func(script string) (*scripting.Instance, error) {
		program, err := setup{script: script}.compile()
		testkit.NoError(t, err)
		return program.Load(g.Room.Room, scripting.Config{})
	}
	_, err := load(`World:Component("New") World:Store("new") error("broken")`)
	testkit.ErrorContains(t, err, "broken")
	if len(g.World().Components()) != components || len(g.World().Stores()) != stores {
		t.Error("the failed load changed the world")
	}
	instance, err := load(`World:System("s", { query = "Nope", each = print })`)
	testkit.NoError(t, err)
	testkit.ErrorContains(t, instance.Link(), "Nope")
	instance.Close()
	g.ticks(1).wantPrinted("old")

	g.instance.Close()
	testkit.ErrorContains(t, g.Tick(), "closed")
}

func TestSyntaxIsCheckedWithoutRunning(t *testing.T) {
	testkit.NoError(t, scripting.CheckSyntax(scripting.Source{Name: "a.lua", Text: `error("not run")`}))
	testkit.ErrorContains(t, scripting.CheckSyntax(scripting.Source{Name: "a.lua", Text: "\nif"}), "a.lua:2:")
	program, err := scripting.Compile([]scripting.Source{{Name: "a.lua", Text: `require("x")`}}, nil)
	testkit.NoError(t, err)
	_, err = program.Load(systems.NewRoom(systems.Config{}), scripting.Config{})
	testkit.ErrorContains(t, err, "a.lua:1:", "no other scripts")
}
