package tickwire_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const testedGame = `
World:Component("Bag", { items = "string[]", weight = { type = "float", send = "owner" } }, { profile = true })
local function define(name, params, run) Commands:Define(name, { from = "player", params = params, run = run }) end
define("go", { to = "string" }, function(p, player) Players:Move(player, p.to, { note = 7 }) end)
define("create", {}, function(_, player) Rooms:Create("cave", { players = { player }, options = { depth = 2 } }) end)
define("score", { n = "int", mode = "string" }, function(p, player) Boards:Submit(p.mode, player, p.n, p.mode) end)
define("ban", {}, function(_, player) Players:Ban(player, "cheating", 2) end)
define("call", { to = "string" }, function(p) Services:Post(p.to, "/a", { n = 1 }, { reply = "reply" }) end)
define("poke", { whom = "entity" }, function() end)
define("no", {}, function() return false, "never" end)
define("crash", {}, function() error("boom") end)
Commands:Define("reply", { params = { n = "int", status = "int" }, run = function(p) Players:Notify("reply", p) end })
Players:OnJoin(function(player, options, moved)
  if options.crash then error("bad join") end
  if moved then Players:NotifyOne(player, "moved", moved) end
end)
`

func gameWithTests(t *testing.T, tests string) *tickwire.Game {
	return testgame.Load(t, files{
		"game.lua": testedGame, "rooms/cave.lua": "", "scripts/sizes.lua": "return { big = 3 }", "tests/a.lua": tests,
		"tests/helpers.lua": `return function(t) local room = t:Room(); return room, room:Join("ann") end`,
	})
}

func TestLuaTestsPlayAGameAcrossRooms(t *testing.T) {
	testgame.RunTests(t, gameWithTests(t, `
local start = require("helpers")
local function play(room, ...) room:Send(...); room:Tick() end

Test("a profile follows a move, and each room's lists stay its own", function(t)
  local room, ann = start(t)
  table.insert(ann.Bag.items, "key")
  ann.Bag.weight = 0.1
  local bob = room:Join("bob")
  bob.Bag.items = { "b", "a" }
  play(room, ann, "create")
  local cave, annThere = room:Follow(ann)
  t:Equal({ cave.Kind, cave.Room.Options.depth, cave.Time.Tick, room.Time.Tick }, { "cave", 2, 0, 1 })
  t:Equal(t:FindRoom(cave.Name), cave)
  table.sort(bob.Bag.items)
  table.insert(annThere.Bag.items, "gem")
  t:Equal(annThere.Bag, { items = { "key", "gem" }, weight = 0.1 })
  t:Equal(bob.Bag.items, { "a", "b" })
  t:False(ann:IsAlive())
  t:False((cave:TryJoin("cy")))

  play(room, bob, "go", { to = cave.Name })
  local back, bobAgain, reason = room:Follow(bob)
  t:Equal({ back, reason, bobAgain.Bag.items }, { room, "the room takes no new players", { "a", "b" } })

  t:Equal(room:Join("ann").Bag.items, { "key", "gem" }, "a second join takes the account over")
  t:False(annThere:IsAlive())
end)

Test("each test starts afresh", function(t)
  local room, ann = start(t)
  t:Equal({ #ann.Bag.items, require("sizes").big }, { 0, 3 })
  play(room, ann, "go", { to = "*cave" })
  local cave, annThere = room:Follow(ann)
  t:Tick()
  t:Equal(cave:Heard(annThere, "moved")[1].data, { from = "main", data = { note = 7 } })
  annThere.Bag.items = { "gem" }
  cave.Room:Close("done")
  t:Equal(room:Join("ann").Bag.items, { "gem" })
  t:Equal(cave.Closed, "done")
end)

Test("opening a room bypasses the metatable of the globals", function(t)
  local newGlobals = {}
  setmetatable(_G, { __newindex = newGlobals })
  t:Equal({ t:Room().Time.Tick, newGlobals }, { 0, {} })
end)

Test("boards combine scores", function(t)
  local room, ann = start(t)
  local bob = room:Join("bob")
  local shown = room.World:Spawn({ Owner = { player = bob }, Leaderboard = { board = "lowest", size = 1 } })
  for mode, want in pairs({ best = 9, lowest = 2, sum = 16, last = 5 }) do
    for _, n in ipairs({ 2, 9, 5 }) do play(room, ann, "score", { n = n, mode = mode }) end
    t:Equal(t:Board(mode), { { name = "ann", score = want } })
  end
  play(room, bob, "score", { n = 3, mode = "lowest" })
  t:Equal({ shown.Leaderboard.names, shown.Leaderboard.rank }, { { "ann" }, 2 })
end)

Test("a ban holds in every room, until it ends", function(t)
  local room, ann = start(t)
  local other = t:Room()
  room:Wait(10)
  play(room, ann, "ban")
  t:Equal({ other:TryJoin("ann") }, { nil, "you are banned until 2030-01-01 00:00:12 UTC: cheating" })
  room:Wait(3)
  other:Join("ann")
end)

Test("services answer", function(t)
  local room, ann = start(t)
  t:Service("shop", function(_, data) return { n = data.n + 1 }, 402 end)
  for _, to in ipairs({ "shop", "other" }) do play(room, ann, "call", { to = to }) end
  room:Tick()
  local heard = room:Heard(ann)
  t:Equal({ heard[1].data, heard[2].data }, { { n = 2, status = 402 }, { n = 0, status = 0 } })
end)

Test("searches see a test's edits, and players their own fields", function(t)
  local room, ann = start(t)
  local bob, rock = room:Join("bob"), room.World:Spawn({ Position = { x = 50 } })
  room:Tick()
  t:Equal(#room.World:Near({ x = 0, y = 0 }, 2), 0)
  rock.Position.x = 1
  t:Equal(#room.World:Near({ x = 0, y = 0 }, 2), 1)
  t:Equal({ room:Sees(ann, rock), room:Sees(ann, bob), room:Sees(ann, bob, "Bag.weight"), room:Sees(bob, bob, "Bag.weight") }, { false, true, false, true })
  room:Disconnect(ann)
  t:False(ann.Player.connected)
  t:True(room:Reconnect(ann))
end)`))
}

func TestAFailedLuaTestNamesItsLineAndValues(t *testing.T) {
	for body, want := range map[string]string{
		`t:Equal(1, 2)`:                                           "got 1, expected 2",
		`t:Equal("1", 1, "the count")`:                            `the count: got "1", expected 1`,
		`t:Equal(16777216, 16777217)`:                             "expected 16777217",
		`t:Equal(ann.Bag, { items = { "a" }, weight = 0 })`:       `at .items[1] got nil, expected "a"; the whole value is { items = {}, weight = 0 }`,
		`t:Equal({ 1, 2 }, { 1 })`:                                "at [2] got 2, expected nil",
		`t:Equal(ann, t:Room():Join("bob"))`:                      "got entity",
		`local a = {}; a[1] = a; t:Equal(a, a)`:                   "contains itself",
		`t:NotEqual({ 1 }, { 1 })`:                                "got { 1 }, expected anything else",
		`t:Near(0 / 0, 1)`:                                        "give or take 0.001",
		`t:True(nil)`:                                             "got nil, expected true",
		`t:False(0)`:                                              "got 0, expected false",
		`t:Fail("no")`:                                            "no",
		`t:Equals(1, 1)`:                                          `did you mean "Equal"`,
		`t:Room({ kind = "cav" })`:                                `did you mean "cave"`,
		`t:Room({ knd = "cave" })`:                                `did you mean "kind"`,
		`room:Send(ann, "creat")`:                                 `did you mean "create"`,
		`room:Send(ann, "crash"); room:Tick()`:                    "game.lua:11: boom",
		`room:TryJoin("bob", { crash = true })`:                   "bad join",
		`room:Tick(-1)`:                                           "whole number",
		`room:Wait(0 / 0)`:                                        "cannot wait",
		`room:WaitUntil(function() end, 1)`:                       "does not hold after 1 seconds",
		`room:Follow(ann)`:                                        `has not moved "ann"`,
		`t:Room():Send(ann, "no")`:                                "an entity of another room",
		`room:Send(ann, "poke", { whom = t:Room():Join("bob") })`: "mean nothing outside their room",
		`room.Room:Close("over"); room:Tick()`:                    "has closed: over",
		`room.Room:SetOpen(false); room:Join("bob")`:              "bob was turned away",
		`room.World:Component("Late")`:                            "top level",
		`t:Service("s", function() t:Fail("asked") end); room:Send(ann, "call", { to = "s" }); room:Tick()`: "asked",
		`room:Send(ann, "no"); room:Tick(); t:Fail()`:                                                       `"no" from tests/a.lua:2 was refused: never`,
	} {
		results := runLuaTests(t, "Test('x', function(t) local room, ann = require('helpers')(t)\n"+body+"\nend)", "")
		if len(results) != 1 || results[0].Err == nil {
			t.Errorf("%s: got %+v", body, results)
			continue
		}
		testkit.ErrorContains(t, results[0].Err, "tests/a.lua:2: ")
		testkit.Contains(t, strings.Join(append(results[0].Log, results[0].Err.Error()), "\n"), want)
	}
}

func runLuaTests(t *testing.T, tests, only string) (results []tickwire.TestResult) {
	t.Helper()
	testkit.NoError(t, gameWithTests(t, tests).Test(t.Context(), only, func(r tickwire.TestResult) { results = append(results, r) }))
	return results
}

func TestABrokenTestFileFailsAsAWhole(t *testing.T) {
	for source, want := range map[string]string{
		`if`: "tests/a.lua:1", `Test("x")`: "a name and a function", `Test("x", print) Test("x", print)`: "declared twice",
	} {
		results := runLuaTests(t, source, "other")
		testkit.Equal(t, len(results), 1)
		testkit.ErrorContains(t, results[0].Err, want)
	}
}

func TestLuaTestsAreSelectedByNameAndCanBeInterrupted(t *testing.T) {
	const tests = `Test("short", function() end) Test("endless", function(t) local room = t:Room() while true do room:Tick() end end)`
	testkit.Equal(t, len(runLuaTests(t, tests, "short")), 1)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	game := gameWithTests(t, tests)
	game.Setup(func(*tickwire.Room) error { cancel(); return nil })
	testkit.ErrorIs(t, game.Test(ctx, "", func(tickwire.TestResult) {}), context.Canceled)
}
