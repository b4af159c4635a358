package scripting_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// served has the settings of a room whose outbox a server would deliver.
var served = systems.Config{Nonce: outbox.Nonce{1}, Kinds: []string{"cave"}}

// tryOutside runs a command's body, in which ann and bob are players, and returns what has been put in the outbox.
func tryOutside(t *testing.T, body string) (g *game, actions []outbox.Action, err error) {
	g = setup{room: served, instructions: 100_000, script: `
		World:Component("Party", { members = "entity[]" })
		Commands:Define("granted", { params = { to = "entity", status = "int" }, run = function() end })
		Commands:Define("try", { from = "player", run = function(_, ann) local bob = Players:GetAll()[2] ` + body + ` end })`,
	}.start(t)
	ann := g.Admit(systems.Applicant{Name: "Ann", Account: "a"})
	g.Admit(systems.Applicant{Name: "Bob", Account: "b"})
	g.Submit(ann, systems.Request{Name: "try"})
	err = g.Tick()
	for _, entry := range g.Outbox().Entries() {
		actions = append(actions, entry.Action)
	}
	return g, actions, err
}

func TestCallsBeyondTheRoomReachTheOutbox(t *testing.T) {
	g, actions, err := tryOutside(t, `
		Boards:Submit("xp", ann, 7.5)
		Boards:Submit("laps", bob, 61, "lowest")
		Services:Post("shop", "/grant", { account = Players:GetAccount(ann) }, { reply = "granted", with = { to = ann } })
		Players:Move(ann, "*cave", { door = "north" })`)
	testkit.NoError(t, err)
	testkit.DeepEqual(t, len(actions), 4)
	call, move := actions[2].(outbox.Call), actions[3].(outbox.Move)
	testkit.DeepEqual(t, actions[:2], []outbox.Action{
		outbox.Score{Board: "xp", Account: "a", Name: "Ann", Score: 7.5},
		outbox.Score{Board: "laps", Account: "b", Name: "Bob", Score: 61, Mode: outbox.Lowest},
	})
	testkit.DeepEqual(t, []any{call.Service, call.Path, string(call.Body), call.Reply},
		[]any{"shop", "/grant", `{"account":"a"}`, outbox.Reply{Command: "granted", With: ecs.Fields{"to": move.Player}}})
	testkit.DeepEqual(t, []any{move.Account, move.To, move.Data, len(g.Players())}, []any{"a", "*cave", ecs.Fields{"door": "north"}, 1})
}

func TestABanLastsForItsSecondsOrForGood(t *testing.T) {
	g, actions, err := tryOutside(t, `Players:Ban(ann, "spam", 60) Players:Ban(bob)`)
	testkit.NoError(t, err)
	testkit.DeepEqual(t, actions, []outbox.Action{
		outbox.Ban{Account: "a", Name: "Ann", Reason: "spam", Until: int64(math.Ceil((g.Now().Unix + 60) * 1000))},
		outbox.Ban{Account: "b", Name: "Bob"},
	})
}

func TestCreateTakesAnyListOfPlayers(t *testing.T) {
	for list, want := range map[string]int{
		`nil`: 0, `{}`: 0, `{ bob }`: 1, `Players:GetAll()`: 2,
		`(function() local gone = World:Spawn({}) ann:Add("Party", { members = { ann, gone, bob } }) gone:Despawn() return ann.Party.members end)()`: 2,
	} {
		g, actions, err := tryOutside(t, `print(Rooms:Create("cave", { players = `+list+`, options = { level = 2 } }))`)
		testkit.NoError(t, err)
		testkit.DeepEqual(t, actions[0], outbox.Action(outbox.Create{Room: g.printed[0], Kind: "cave", Options: ecs.Fields{"level": 2.0}, Players: want}))
		testkit.DeepEqual(t, len(g.Players()), 2-want)
	}
}

func TestAMistakeBeyondTheRoomIsNamedAndUndone(t *testing.T) {
	for body, want := range map[string]string{
		`Rooms:Create("caev")`:                                                          `(did you mean "cave"?)`,
		`Rooms:Create("cave", { level = 2 })`:                                           `unknown option "level"; the options are players, options`,
		`Rooms:Create("cave", { players = ann })`:                                       `players must be a table, got Entity`,
		`Rooms:Create("cave", { players = { leader = ann } })`:                          `players must be a list of players`,
		`Rooms:Create("cave", { players = { ann, "Bob" } })`:                            `item 2 of players is not a player`,
		`Rooms:Create("cave", { options = { 2 } })`:                                     `options: fields are given by name`,
		`Players:Move(World:Spawn({}), "main")`:                                         `is not a player in this room`,
		`Players:Move(ann, "main", { print })`:                                          `Players:Move: a function is not data`,
		`Players:Move(ann, "main", { friend = bob })`:                                   `holds an entity`,
		`Players:Ban(ann, "spam", 0/0)`:                                                 `NaN`,
		`Boards:Submit("xp", ann, 1, "summ")`:                                           `(did you mean "sum"?)`,
		`Boards:Submit("xp", ann, "1")`:                                                 `argument 3 (score) must be a number`,
		`Boards:Submit("xp", ann, 1/0)`:                                                 `finite`,
		`Services:Post("shop", "/", {}, { replay = "granted" })`:                        `(did you mean "reply"?)`,
		`Services:Post("shop", "/", {}, { reply = "granted", with = { ann } })`:         `with: fields are given by name`,
		`Room.Options = {}`:                                                             `Room is read-only`,
		`for _ = 1, 600 do Boards:Submit("xp", ann, 1) end`:                             `instructions`,
		`local s = ("x"):rep(20000) for _ = 1, 30 do Services:Post("shop", "/", s) end`: `instructions`,
	} {
		t.Run(body, func(t *testing.T) {
			g, actions, err := tryOutside(t, `Rooms:Create("cave", { players = { bob } }) `+body)
			testkit.ErrorContains(t, err, want)
			testkit.DeepEqual(t, []int{len(actions), len(g.Players())}, []int{0, 2})
		})
	}
}

func TestScriptsKnowTheRoomsOriginAndWhereAPlayerComesFrom(t *testing.T) {
	g := setup{room: systems.Config{Kind: "cave", Options: ecs.Fields{"level": 2.0}}, script: `
		Room.Options.level = 3
		print(Room.Kind, Room.Options.level)
		Players:OnJoin(function(_, options, moved) print(options.moved, moved and moved.from, moved and moved.data) end)`,
	}.start(t)
	g.Admit(systems.Applicant{Name: "Ann", Moved: &outbox.Moved{From: "lobby", Data: "north"}})
	g.Admit(systems.Applicant{Name: "Bob", Moved: &outbox.Moved{From: "lobby"}})
	g.Admit(systems.Applicant{Name: "Eve", Options: ecs.Fields{"moved": true}})
	g.wantPrinted("cave 2; nil lobby north; nil lobby nil; true nil nil")
	start(t, `print(Room.Kind, next(Room.Options))`).wantPrinted("main nil")
}

func TestAGameKeepsItsOwnGlobalsOfTheNamesOfBuiltins(t *testing.T) {
	for _, definition := range []string{`%s = {}`, `%[1]s = %[1]s or {}`, `_G.%[1]s = _G.%[1]s or {}`, `if not rawget(_G, "%[1]s") then rawset(_G, "%[1]s", {}) end`, `(function() if not %[1]s then %[1]s = {} end end)()`} {
		setup{
			script: fmt.Sprintf(definition, "Rooms") + `
				table.insert(Rooms, "hall")
				require("boards") require("more")
				print(Rooms[1], Boards.chess, _G.Services)`,
			modules: map[string]string{"boards": fmt.Sprintf(definition, "Boards") + " Boards.chess = 8", "more": `Rooms = Rooms or {}`},
		}.start(t).wantPrinted("hall 8 Services")
	}
}

func TestAPredictedRuleCannotUseWhatOnlyTheServerKnows(t *testing.T) {
	compile := func(text string) *scripting.Program {
		program, err := scripting.Compile([]scripting.Source{{Name: "predicted.lua", Text: text}}, nil)
		testkit.NoError(t, err)
		return program
	}
	_, err := compile(`local level = Room.Options.level`).Load(systems.NewRoom(served), scripting.Config{})
	testkit.ErrorContains(t, err, "predicted.lua:1: clients do not know Room.Options")

	room := systems.NewRoom(systems.Config{Logger: new(testkit.Log).Logger()})
	scripts, err := compile(`World:System("look", { run = function() return Room.Kind end })`).Load(room, scripting.Config{})
	testkit.NoError(t, err)
	t.Cleanup(scripts.Close)
	testkit.NoError(t, errors.Join(scripts.Link(), room.Start(), room.Tick()))
	testkit.ErrorContains(t, errors.Join(scripts.PredictionMistakes()...), "predicted.lua:1: a predicted rule uses Room.Kind")
}
