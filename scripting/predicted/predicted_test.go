package predicted_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/predicted"
	"github.com/tickwire/tickwire/systems"
)

type files = testkit.Files

// A client runs what a game's room sends, for a player of its own.
type client struct {
	*systems.Prediction
	t     *testing.T
	frame []byte
	rules *wire.Rules
}

func join(t *testing.T, f files) *client { return joinGame(t, load(t, f), nil) }

func load(t *testing.T, f files) *tickwire.Game {
	all := files{"game.lua": ""}
	maps.Copy(all, f)
	return testgame.Load(t, all)
}

func joinGame(t *testing.T, game *tickwire.Game, setup func(*systems.Simulation) error) *client {
	t.Helper()
	room, err := game.NewRoom(tickwire.RoomConfig{})
	testkit.NoError(t, err)
	defer room.Release()
	c := &client{t: t, frame: testkit.Must(netsync.PredictedRules(room)).Append(nil)}
	c.rules = testkit.Must(wire.ParseRules(c.frame))
	catalog := &wire.Catalog{}
	for _, component := range room.World().Components() {
		var fields []ecs.Field
		for _, f := range component.Schema().Fields() {
			fields = append(fields, *f)
			fields[len(fields)-1].Default = nil
		}
		catalog.Components = append(catalog.Components, testkit.Must(ecs.NewSchema(component.Name(), fields...)))
	}
	c.Prediction, err = predicted.Load(c.rules, catalog, predicted.Config{TickRate: 10, Room: "main", Setup: setup})
	testkit.NoError(t, err)
	if c.Prediction != nil {
		t.Cleanup(c.Release)
		c.SetPlayer(c.spawn(components.Player{}))
	}
	return c
}

func (c *client) spawn(values ...any) ecs.Entity {
	return testkit.Must(c.World().Spawn(testkit.Must(c.World().NewTemplate("", values...))))
}

func (c *client) own(values ...any) ecs.Entity {
	return c.spawn(append(values, components.Owner{Player: c.Player()})...)
}

// step runs a tick, and returns its notifications as text.
func (c *client) step(tick uint64, commands ...systems.Request) string {
	c.t.Helper()
	c.BeginFrame()
	testkit.NoError(c.t, c.Step(tick, nil, commands))
	var heard []string
	for _, n := range c.Notifications() {
		heard = append(heard, strings.TrimSuffix(fmt.Sprint(n.Name, "=", n.Data), "=<nil>"))
	}
	return strings.Join(heard, " ")
}

func TestAnEachVisitsOnlyThePlayersObjects(t *testing.T) {
	c := join(t, files{"predicted.lua": `World:System("walk", { query = { "AgentInput", "Velocity" },
		each = function(input, velocity) velocity.x = input.moveX * 5 end })`})
	mine := c.own(components.Agent{}, components.Position{}, components.Velocity{})
	other := c.spawn(components.Agent{}, components.AgentInput{MoveX: 1}, components.Velocity{})
	testkit.NoError(t, c.Step(7, &components.AgentInput{MoveX: 1}, nil))
	testkit.Equal(t, c.Builtins().Position.Get(mine).X, 0.5)
	testkit.Equal(t, c.Builtins().Velocity.Get(other).X, 0)
}

func TestSystemsKeepTheServersOrderAndTicks(t *testing.T) {
	c := join(t, files{
		"predicted.lua": `
			local function say(name, o) o.run = function() Players:Notify(name, Time.Tick) end; World:System(name, o) end
			say("last", { after = "between" })
			say("first", { before = "between", every = 3 })`,
		"game.lua": `World:System("between", { run = function() end })`,
	})
	testkit.DeepEqual(t, c.rules.Schedule, []string{"first", "last", "movement"})
	testkit.Equal(t, c.step(9), "first=9 last=9")
	testkit.Equal(t, c.step(10), "last=10")
	testkit.Equal(t, c.step(9), "first=9 last=9")
}

func TestAReplacedRuleIsNotPredicted(t *testing.T) {
	c := join(t, files{
		"scripts/say.lua": `return function(name, word)
			World:System(name, { run = function() Players:Notify(word) end })
			Commands:Define(name, { from = "player", run = function() Players:Notify(word .. "!") end })
		end`,
		"predicted.lua": `local say = require("say"); say("a", "a"); say("b", "b"); say("c", "c"); say("d", "d")
			World:System("broken", { query = "Missing", each = function() end })`,
		"game.lua":             `local say = require("say"); say("a", "game"); say("e", "game"); say("movement", "game"); say("broken", "game")`,
		"mods/m/predicted.lua": `local say = require("say"); say("b", "mod b"); say("e", "mod e")`,
		"mods/m/game.lua":      `require("say")("c", "mod")`,
	})
	still := c.own(components.Position{}, components.Velocity{X: 1})
	testkit.Equal(t, c.step(1, systems.Request{Name: "a"}, systems.Request{Name: "b"}, systems.Request{Name: "c"}), "mod b! mod b d mod e")
	testkit.Equal(t, c.Builtins().Position.Get(still).X, 0)
}

func TestCommandsAreCheckedAndUndoneAsOnTheServer(t *testing.T) {
	c := join(t, files{"predicted.lua": `
		Commands:Define("push", { from = "player", announce = true,
			params = { x = { type = "float", max = 1 }, what = { type = "entity", owned = true, optional = true } },
			run = function(params, player)
				for _, velocity in player:Owned("Velocity") do velocity.x = params.x end
				player:Notify("pushed")
				assert(params.x >= 0)
			end })
		Commands:Define("cheat", { run = function() Players:Notify("cheated") end })`})
	mine, other := c.own(components.Velocity{}), c.spawn(components.Velocity{})
	push := func(params ecs.Fields) systems.Request { return systems.Request{Name: "push", Params: params} }
	testkit.Equal(t, c.step(1, push(ecs.Fields{"x": 2.0}), push(ecs.Fields{"x": 1.0, "what": other}), systems.Request{Name: "cheat"}), "")
	testkit.Contains(t, c.step(2, push(ecs.Fields{"x": 0.5, "what": mine})), "pushed push=")
	testkit.ErrorContains(t, c.Step(3, nil, []systems.Request{push(ecs.Fields{"x": -1.0})}), "predicted.lua:7")
	testkit.Equal(t, len(c.Notifications()), 0)
	testkit.Equal(t, c.Builtins().Velocity.Get(mine).X, 0.5)
	testkit.Equal(t, c.Builtins().Velocity.Get(other).X, 0)
}

var armed = files{
	"game.lua": `require("loot")
		World:Component("Gun", { ammo = { type = "int", default = 6, send = "owner" }, code = { type = "string", default = "SECRET", send = "never" },
			tags = "string[]", mode = { type = "enum", values = { "one", "burst" }, default = "burst" }, target = "entity" })
		World:Component("Vault", { word = { type = "string", default = "SECRET" } })
		World:Component("Health", { hearts = { type = "int", default = 3 } })`,
	"scripts/loot.lua":    `return "SECRET"`,
	"scripts/late.lua":    `return "SECRET"`,
	"scripts/weapons.lua": `return { first = require("names")[1] }`,
	"scripts/names.lua":   `return { "rocket" }`,
	"assets/base.json":    `{"components": {"Position": {"y": 2}, "Gun": {"ammo": 2}}}`,
	"assets/rocket.json":  `{"extends": "base", "components": {"Gun": {"code": "SECRET"}}}`,
	"assets/boss.json":    `{"components": {"Shape": {"label": "SECRET"}}}`,
	"predicted.lua": `local weapons = require("weapons") -- "boss" in a comment
		local function later(t) return t.boss, require("late") end
		World:System("fire", { run = function()
			local rocket = World:Spawn(weapons.first)
			World:Spawn("bo" .. string.rep("s", 2), { Team = { id = 1 } })
			local e = World:Spawn({ Gun = {} })
			Players:Notify("made", { rocket.Position.y, rocket.Gun.ammo, e.Gun.ammo, e.Gun.mode, e:Add("Health").hearts })
		end })`,
}

func TestClientsGetWhatTheRulesNeedAndNothingElse(t *testing.T) {
	c := join(t, armed)
	if bytes.Contains(c.frame, []byte("SECRET")) {
		t.Fatalf("the frame leaks: %q", c.frame)
	}
	testkit.Must(c.World().DefineAsset("boss", "")) // A client learns the names of assets from its replica.
	testkit.Equal(t, c.step(1), "made=[2 2 6 burst 3]")
	testkit.Equal(t, c.World().Len(), 3) // The player, and the two spawns that need not wait for the server.
}

func TestWhatOnlyTheServerCanDoIsPassedOver(t *testing.T) {
	c := join(t, files{"predicted.lua": `
		local function never() error("this ran on a client") end
		World:OnStart(function() assert(Room.Name == "main") end)
		Players:OnJoin(never); Events:On("e", never); Events:OnAdded("Team", never)
		World:System("all", { run = function()
			local me = Players:GetAll()[1]
			Events:Emit("e"); Commands:Send("elsewhere"); Players:Kick(me); Room:SetOpen(false); World:Store("s"):Hide(me)
			Players:Move(me, Rooms:Create("none") .. ""); Players:Ban(me); Boards:Submit("b", me, 1); Services:Post("s", "/")
			World:Spawn({ Team = {} }); me:Despawn()
			Players:NotifyOne(Players:GetAll()[2], "not mine")
			Players:NotifyOne(me, Room.Name, Players:GetPing(me) + #World:Near({ x = 0, y = 0 }, 1, { seenBy = me }))
		end })`})
	c.spawn(components.Player{}, components.Position{})
	testkit.Equal(t, c.step(1), "main=1")
	testkit.Equal(t, c.step(2), "main=1")
}

func TestTouchesAreHeard(t *testing.T) {
	c := join(t, files{
		"predicted.lua": `Events:OnTouch("Team", "Sight", function(me) me:Notify("bump") end)`,
		"game.lua":      `Events:OnTouch("Team", "Sight", function(me) me:Notify("server") end)`,
	})
	collider := testkit.Must(c.Builtins().Collider.Component().Patch(nil))
	c.own(components.Team{}, components.Position{}, components.Velocity{X: 10}, collider)
	c.spawn(components.Sight{}, components.Position{X: 1.5}, collider)
	testkit.Equal(t, c.step(1), "bump")
}

func TestAServersScriptIsBounded(t *testing.T) {
	for name, body := range map[string]string{
		"a loop":        `run = function() while true do end end`,
		"many entities": `query = "Team", each = function() interpreted = true; for i = 1, 100000 do end end`,
		// Compiled code costs an eighth of the instructions. Each entity's loop fits the budget, and their sum does not.
		"many compiled entities": `query = "Team", each = function() for i = 1, 500000 do end end`,
		"memory":                 `run = function() local t = {}; for i = 1, 100 do t[i] = string.rep("x", 1e6) .. i end end`,
	} {
		t.Run(name, func(t *testing.T) {
			c := join(t, files{"predicted.lua": `World:System("s", { ` + body + ` })`})
			for range 100 {
				c.own(components.Team{})
			}
			testkit.ErrorIs(t, c.Step(1, nil, nil), systems.ErrOverrun)
		})
	}
}

func TestTheStepsOfAFrameShareOneBudget(t *testing.T) {
	c := join(t, files{"predicted.lua": `World:System("s", { run = function() for i = 1, 3e6 do end end })`})
	c.step(1)
	c.step(2)
	testkit.ErrorIs(t, c.Step(3, nil, nil), systems.ErrOverrun)
}

func TestBadRulesAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"predicted.lua:1: component Team differs": `World:Component("Team", { name = "string" })`,
		"instruction budget":                      `while true do end`,
		"more than 4 MiB":                         strings.Repeat(" ", 5<<20),
		"clients get only":                        `require("other")`,
	} {
		rules := &wire.Rules{Code: ruleset.Code{Entries: []ruleset.Script{{File: "predicted.lua", Text: text}}, Instructions: 10_000}}
		_, err := predicted.Load(rules, &wire.Catalog{}, predicted.Config{})
		testkit.ErrorContains(t, err, want)
	}
	frame := join(t, armed).frame
	for size := 2; size < len(frame); size++ {
		_, err := wire.ParseRules(frame[:size])
		testkit.ErrorIs(t, err, wire.ErrMalformed)
	}
}

type Fuel struct{ Left int32 }

func TestGoRulesRunFromTheSameSetUp(t *testing.T) {
	setup := func(sim *systems.Simulation) error {
		sim.ShareAssets("spark")
		tanks := ecs.NewQuery1[Fuel](sim.World())
		return sim.AddSystem(systems.Func("burn", func(*systems.Tick) error {
			for _, fuel := range systems.Predicted(sim, tanks.All()) {
				fuel.Left--
			}
			_, err := sim.World().Asset("spark")
			return err
		}))
	}
	game := load(t, files{"assets/spark.json": `{"components": {"Fuel": {"left": 1}}}`})
	game.SetupPredicted(setup)
	c := joinGame(t, game, setup)
	mine, other := c.own(Fuel{5}), c.spawn(Fuel{5})
	c.step(1)
	fuel := ecs.NewMap[Fuel](c.World())
	testkit.Equal(t, [2]int32{fuel.Get(mine).Left, fuel.Get(other).Left}, [2]int32{4, 5})
	testkit.Equal(t, slices.Contains(c.rules.Rules, `system "burn"`), true)
	testkit.Equal(t, joinGame(t, game, nil).Prediction, nil)
}
