package tickwire_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

const gunGame = `World:Component("Gun", { ammo = "int", code = { type = "int", send = "never" } })
	Players:OnJoin(function(player) player:Add("Gun") end)
`

func TestPredictedScriptsRunFirstAndCountInTheHash(t *testing.T) {
	e := edit(t, files{"game.lua": `print(2)`, "predicted.lua": `print(1)`, "mods/m/game.lua": `print(4)`, "mods/m/predicted.lua": `print(3)`})
	testkit.DeepEqual(t, e.printed, []string{"1", "2", "3", "4"})
	before := e.game.Hash()
	e.write(files{"predicted.lua": `print(0)`})
	testkit.Equal(t, testkit.Must(e.game.Reread()).Hash() == before, false)
	testkit.Equal(t, gamefiles.Reads("mods/m/predicted.lua"), true)
}

func TestCheckNamesTheMistakesOfPredictedRules(t *testing.T) {
	const command = `Commands:Define("c", { from = "player", run = function(params, player) `
	const system = `World:System("s", { query = "Gun", each = function(gun, me) `
	for _, c := range []struct{ top, rule, game, want string }{
		{"", system + `gun.ammo = gun.code`, "", "uses Gun.code"},
		{"", command + `player.Gun.code = 1`, "", "uses Gun.code"},
		{"", command + `for _, _, gun in player:Owned("Team", "Gun") do print(gun.code) end`, "", "uses Gun.code"},
		{"", system + `local function of(g) return g.code end; of(gun)`, "", "uses Gun.code"},
		{"local n = 0", command + `n = n + 1`, "", `changes the outer variable "n"`},
		{"local n = 0", command + `pcall(function() n = 1 end)`, "", `changes the outer variable "n"`},
		{"", command + `shots = 1`, "", `changes the outer variable "shots"`},
		{"local state = { by = {} }", command + `state.by[player] = 1`, "", `changes the outer variable "state.by"`},
		{"local log = {}", command + `table.insert(log, 1)`, "", `changes the outer variable "log"`},
		{"local tally = { n = 0 }", `function tally:add() self.n = self.n + 1 end; ` + command + `tally:add()`, "", `changes the outer variable "tally"`},
		{"local seen = {}", `local function push(list) list[#list + 1] = 1 end; ` + command + `push(seen)`, "", `changes the outer variable "seen"`},
		{"", `gear = { n = 1 }; function gear:get() return self.n end; ` + command + `gear:get()`, `gear.n = 2`, `reads the outer variable "gear.n"`},
		{"tuning = { speed = 1 }", system + `gun.ammo = tuning.speed`, `World:System("t", { run = function() tuning.speed = 2 end })`, `reads the outer variable "tuning.speed"`},
		{"", command + `print(LIMITS.speed)`, `LIMITS = { speed = 1 }`, `reads the outer variable "LIMITS.speed"`},
		{"local luck = math.random()", command + `print(luck)`, "", `reads the outer variable "luck"`},
		{"", command + `print(math.random(3))`, "", "uses math.random"},
		{"local roll = math.random", command + `print(roll())`, "", "uses math.random"},
		{"", `local ways = { a = function() return math.random() end }; ` + command + `ways[params.way]()`, "", "uses math.random"},
		{"", command + `require("late")`, "", `requires "late"`},
	} {
		t.Run(c.want, func(t *testing.T) {
			game := testgame.Load(t, files{"predicted.lua": c.top + "\n" + c.rule + " end })", "game.lua": gunGame + c.game, "scripts/late.lua": ""})
			_, err := game.Check(t.Context())
			testkit.ErrorContains(t, err, "predicted.lua:2: a predicted rule "+c.want)
			testkit.Equal(t, strings.Count(err.Error(), "a predicted rule"), 1)
		})
	}
}

func TestCheckListsWhatClientsGetOfSoundRules(t *testing.T) {
	game := testgame.Load(t, files{
		"game.lua":           gunGame + `World:System("t", { query = "Gun", each = function(gun) require("shared").count = math.random(9) + gun.code end })`,
		"scripts/shared.lua": `return { speeds = { 1, 2 }, count = 0, twice = function(n) return 2 * n end }`,
		"assets/rocket.json": `{"components": {"Health": {}}}`,
		"predicted.lua": `local shared = require("shared")
			World:System("s", { query = "Gun", each = function(gun, me)
				local sum, mine = 0, { code = 1 }
				for _, speed in ipairs(shared.speeds) do pcall(function() sum = sum + speed end) end
				mine.code = shared.twice(sum) + math.floor(Time.Seconds)
				table.insert(mine, Vector3(1, 2, 3))
				World:Spawn("rocket", { Health = { current = mine.code } })
			end })`,
	})
	report, err := game.Check(t.Context())
	testkit.NoError(t, err)
	testkit.Contains(t, strings.Join(report.Notes, "\n")+"\n", `clients predict: system "s"`+"\n", "order: s, movement\n",
		"scripts: predicted.lua, scripts/shared.lua\n", `assets: "rocket"`+"\n", "defaults of: Health\n")
}

func TestAVariableThatChangesDuringPlayIsLoggedOnce(t *testing.T) {
	var log testkit.Log
	room := startRoom(t, testgame.Load(t, files{
		"predicted.lua": "speed = 1\nWorld:System('s', { run = function() local _ = speed end })",
		"game.lua":      `World:System("t", { every = 40, run = function() speed = speed + 1 end })`,
	}), tickwire.RoomConfig{Logger: log.Logger()})
	for tick := 1; tick < 150; tick++ {
		testkit.NoError(t, room.Tick())
		testkit.Equal(t, log.Count("predicted.lua:2"), min(tick/61, 1))
	}
}

func TestAModsPredictedScriptCannotLeanOnGameLua(t *testing.T) {
	_, err := testgame.Load(t, files{"game.lua": `function helper() end`, "mods/m/predicted.lua": `helper()`}).NewRoom(tickwire.RoomConfig{})
	testkit.ErrorContains(t, err, "mods/m/predicted.lua:1", "as clients load it")
}

func requestWith(t *testing.T, features uint64) netsync.Request {
	near, far := transport.Pipe()
	defer near.Abort()
	testkit.NoError(t, near.WriteFrame(wire.Hello{Features: features}.Append(nil)))
	return testkit.Must(netsync.ReadRequest(far))
}

func TestChangedRulesComeBeforeAKeyframe(t *testing.T) {
	const rules = `World:System("s", { run = function() local _ = "rocket" end })`
	e := edit(t, files{"game.lua": "", "assets/rocket.json": `{"components": {"Shape": {"label": "first"}}}`})
	replicator := netsync.New(e.Room, netsync.Config{})
	defer replicator.Close("done")
	predicting := replicator.Lobby.Open(requestWith(t, wire.FeatureClock|wire.FeaturePrediction))
	plain := replicator.Lobby.Open(requestWith(t, 0))
	rulesOf := func(link *netsync.Link) (found []byte) {
		var last wire.Type
		testkit.Must(link.Drain(func(frame []byte) error {
			if last == wire.TypeRules {
				testkit.Equal(t, wire.TypeOf(frame), wire.TypeKeyframe)
			}
			if last = wire.TypeOf(frame); last == wire.TypeRules {
				found = bytes.Clone(frame)
			}
			return nil
		}))
		testkit.Equal(t, last == wire.TypeRules, false)
		return found
	}
	after := func(changes files) string {
		testkit.NoError(t, e.try(changes))
		e.tick()
		testkit.Equal(t, len(rulesOf(plain)), 0)
		return string(rulesOf(predicting))
	}
	testkit.Equal(t, after(nil), "")
	testkit.Contains(t, after(files{"predicted.lua": rules}), rules, "first")
	testkit.Equal(t, after(files{"game.lua": "-- edited"}), "")
	testkit.Contains(t, after(files{"predicted.lua": rules + " -- edited"}), "-- edited")
	testkit.Contains(t, after(files{"assets/rocket.json": `{"components": {"Shape": {"label": "second"}}}`}), "second")
	testkit.Equal(t, after(files{"predicted.lua": deleted}), string(rune(wire.TypeRules)))
}
