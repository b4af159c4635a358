package scripting_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

const heavyGame = `
	local long = string.rep("x", 60000)
	World:Component("Note", { text = "string", lines = "string[]", n = "int" })
	Commands:Define("later", { from = "server", params = { text = "string" }, run = function() end })
	local function note() return World:Spawn({ Note = {} }).Note end
`

var tightRoom = systems.Config{MaxComponentMiB: 1, MaxWaitingMiB: 1}

func TestBytesInComponentsAndQueuesHaveALimit(t *testing.T) {
	for edit, limit := range map[string]string{
		`World:Spawn({ Note = { text = long } })`:                "limits.componentMiB",
		`World:Spawn({}):Add("Note", { text = long })`:           "limits.componentMiB",
		`note().text = long`:                                     "limits.componentMiB",
		`note().lines = { long }`:                                "limits.componentMiB",
		`note().lines[1] = long`:                                 "limits.componentMiB",
		`local n = note() n.lines = { "" } n.lines[1] = long`:    "limits.componentMiB",
		`table.insert(note().lines, long)`:                       "limits.componentMiB",
		`Commands:Send("later", { text = long }, { delay = 9 })`: "limits.waitingMiB",
		`Commands:Send("later", { text = long })`:                "limits.waitingMiB",
		`Events:Emit("news", { { long } })`:                      "limits.waitingMiB",
		`Players:Notify("news", { [long] = true })`:              "limits.waitingMiB",
	} {
		t.Run(edit, func(t *testing.T) {
			g := setup{room: tightRoom, script: heavyGame + `World:System("grow", { run = function()
				for i = 1, 17 do ` + edit + ` end
				print("17 fit")
				` + edit + `
			end })`}.start(t)
			testkit.ErrorContains(t, g.Tick(), "at most 1 MiB", limit)
			g.wantPrinted("17 fit")
		})
	}
}

func TestBytesThatAreFreedOrUndoneMakeRoomAgain(t *testing.T) {
	g := setup{room: tightRoom, script: heavyGame + `
		Commands:Define("fill", { from = "player", params = { count = "int" }, run = function(params)
			for i = 1, params.count do
				note().text = long
				Events:Emit("news", long)
			end
		end })
		Commands:Define("clear", { from = "player", run = function() World:Store("main"):Clear() end })`}.start(t)
	player := g.join("ann")
	for range 3 {
		g.Submit(player, systems.Request{Name: "fill", Params: map[string]any{"count": 18}})
		testkit.NoError(t, g.ask(player, "fill", map[string]any{"count": 17}))
		testkit.ErrorContains(t, g.results[len(g.results)-2], "failed")
		testkit.NoError(t, g.ask(player, "clear", nil))
	}
}

func TestAStateAboveTheLimitsOpensWhole(t *testing.T) {
	script := heavyGame + `
		World:OnStart(function()
			for i = 1, 40 do
				note().text = long
				Commands:Send("later", { text = long }, { delay = 9 })
			end
		end)
		World:System("work", { query = "Note", each = function(note) note.n, note.text = note.n + 1, long end })`
	large := start(t, script).ticks(1)
	program, err := setup{script: script}.compile()
	testkit.NoError(t, err)
	room := systems.NewRoom(tightRoom)
	instance, err := program.Load(room, scripting.Config{})
	testkit.NoError(t, err)
	defer instance.Close()
	testkit.NoError(t, instance.Link())
	testkit.NoError(t, systems.Restore(room, large.AppendState(nil), false))
	testkit.NoError(t, room.Tick())
	if !bytes.Equal(room.AppendState(nil), large.ticks(1).AppendState(nil)) {
		t.Error("the room with the lower limits has not run as the other has")
	}
}

func TestCommandsFromOutsideMeetTheLimitOnBytes(t *testing.T) {
	g := setup{room: tightRoom, script: heavyGame}.start(t)
	params, accepted := map[string]any{"text": strings.Repeat("x", 60_000)}, 0
	for range 25 {
		if g.ticks(1).Send("later", params, 2) == nil {
			accepted++
		}
	}
	testkit.ErrorContains(t, g.Send("later", params, 2), "limits.waitingMiB")
	if accepted < 17 || accepted > 20 {
		t.Errorf("%d commands were accepted, of which 17 fit", accepted)
	}
	testkit.NoError(t, g.ticks(90).Send("later", params, 2))
}
