package scripting_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

func TestSystemsRunAsScheduled(t *testing.T) {
	setup{room: systems.Config{TickRate: 4, Name: "arena"}, script: `
		local function say(name, o) o.run = function() print(name) end World:System(name, o) end
		World:OnLoad(function() print("load", Room.Name) end)
		World:OnStart(function() print("start", Time.Tick) end)
		say("c", {}) say("d", { stage = "post", after = "movement" }) say("b", { before = { "c" } }) say("a", { stage = "pre" })
		World:System("slow", { every = 2, run = function() print(Time.Tick, Time.Seconds, Time.Delta, Time.Unix % 1) end })`,
	}.start(t).ticks(2).wantPrinted("start 0; load arena; a; b; c; d; a; b; c; 2 0.5 0.5 0.5; d")
}

func TestEachVisitsWhatItSelectsOnce(t *testing.T) {
	start(t, `World:Component("Dead") local units, all, kept = World:Store("units"), {}, {}
		World:OnStart(function()
			for i = 1, 5 do all[i] = units:Spawn({ Health = { current = i }, Team = {} }) end
			units:Spawn({ Health = {} }) World:Spawn({ Health = {}, Team = {} })
		end)
		World:System("s", { query = { "Health" }, with = { "Team" }, without = { "Dead" }, store = "units", each = function(h, e)
			kept[#kept + 1] = h
			assert(e == all[h.current])
			e:Add("Position") all[2]:Despawn() all[4]:Add("Dead") units:Spawn({ Health = {}, Team = {} })
		end })
		World:System("t", { run = function() for _, h in ipairs(kept) do print(h.current) end end })
		World:System("u", { query = "Dead", each = function(...) print(...) end })`).ticks(1).wantPrinted("1; 3; 5; Dead of entity 4 entity 4")
}

func TestAModReplacesRulesInPlace(t *testing.T) {
	const say = `local function say(text) return { run = function() print(text) end } end `
	setup{
		script: say + `World:System("a", { query = "Nope", each = print }) World:System("b", say("b")) Commands:Define("c", say("c"))
			World:OnStart(function() Commands:Send("c") end)`,
		mods: []string{say + `World:System("a", say("mod a")) Commands:Define("c", say("mod c"))`},
	}.start(t).ticks(1).wantPrinted("mod c; mod a; b")
}

func TestRequireWorksAtAnyTime(t *testing.T) {
	g := setup{
		script:  `require("early") World:System("s", { run = function() print(require("late").n) require("declaring") end })`,
		modules: map[string]string{"early": `World:OnStart(function() print("early") end)`, "late": `return { n = 4 }`, "declaring": `World:Component("A")`},
	}.start(t)
	testkit.ErrorContains(t, g.Tick(), "declaring.lua:1: World:Component declares")
	g.wantPrinted("early; 4")
}

func TestRoomsShareAProgramAndRepeatBySeed(t *testing.T) {
	program, err := setup{script: `World:OnStart(function() print(require("dice")()) end)`, modules: map[string]string{"dice": `return math.random`}}.compile()
	testkit.NoError(t, err)
	var rolls [3]string
	var rooms sync.WaitGroup
	for n, seed := range []uint64{1, 1, 2} {
		rooms.Go(func() {
			room := systems.NewRoom(systems.Config{Seed: seed})
			instance, err := program.Load(room, scripting.Config{Print: func(line string) { rolls[n] = line }})
			if err != nil || instance.Link() != nil || room.Start() != nil {
				t.Error("the room did not start: ", err)
			}
		})
	}
	if rooms.Wait(); rolls[0] != rolls[1] || rolls[0] == rolls[2] {
		t.Errorf("rolled %q", rolls)
	}
}

func TestCommands(t *testing.T) {
	g := start(t, `
		Commands:Define("say", { from = "player", announce = true,
			params = { text = { type = "string", maxLength = 3 }, n = { type = "int", min = 1, max = 5, default = 2 },
				to = { type = "entity", optional = true }, list = { type = "int[]", default = {} } },
			run = function(p, player)
				if p.text == "no" then return false, "not that" elseif p.text == "" then return false end
				print(p.text, p.n, p.to, #p.list, player)
			end })
		Commands:Define("secret", { run = print })
		Commands:Define("aim", { from = "reflex", run = print })
		Commands:Define("later", { from = "player", run = function(_, player)
			local doomed = World:Spawn({})
			Commands:Send("say", { text = "x", to = doomed }) doomed:Despawn()
			Commands:Send("say", { text = "b", to = player, list = { 1, 2 } }, { delay = 0.1 })
		end })`)
	player := g.join("p")
	testkit.NoError(t, g.ask(player, "say", ecs.Fields{"text": "a"}))
	g.wantPrinted("a 2 nil 0 entity 1")
	if len(g.heard[player]) != 1 {
		t.Errorf("heard %q", g.heard[player])
	}
	if err := g.ask(player, "say", ecs.Fields{"text": "no"}); err != systems.Refusal("not that") { //nolint:errorlint // it is the refusal itself
		t.Errorf("got %v", err)
	}
	testkit.ErrorContains(t, g.ask(player, "say", ecs.Fields{"text": ""}), "refused")
	testkit.ErrorContains(t, g.ask(player, "say", ecs.Fields{"text": "long"}), "at most 3")
	testkit.ErrorContains(t, g.ask(player, "say", ecs.Fields{"text": "a", "n": 0}), "at least 1")
	testkit.ErrorContains(t, g.ask(player, "say", ecs.Fields{"text": "a", "n": 6}), "at most 5")
	testkit.ErrorContains(t, g.ask(player, "secret", nil), "only the server")
	testkit.ErrorContains(t, g.ask(player, "aim", nil), "server.lua")
	testkit.NoError(t, g.ask(player, "later", nil))
	g.ticks(2).wantPrinted("")
	g.ticks(1).wantPrinted("b 2 entity 1 2 nil")
}

func TestChangesAreHeardAsCopies(t *testing.T) {
	g := start(t, `World:Component("Guard", { ward = "entity" }) local ward, first
		Events:OnAdded("Health", function(e, new) first = new print("added", e, new.current) end, { without = "Guard" })
		Events:OnChanged("Health", function(e, old, new) print("changed", old.current, new.current) new.current = 0 end)
		Events:OnRemoved("Health", function(e, old) print("removed", e:IsAlive(), old.current, first.current) end, { store = "main" })
		Events:Watch("Guard.ward", "Health", function(guard, e, old, new) print(guard, e == ward, old.current, new and new.current) end)
		World:System("s", { run = function()
			if Time.Tick == 1 then ward = World:Spawn({ Health = {} }) World:Spawn({ Guard = {}, Health = {} }).Guard.ward = ward
			elseif Time.Tick == 2 then ward.Health.current = 5 ward.Health.current = 7
			else ward:Despawn() end
		end })`)
	g.ticks(1).wantPrinted("added entity 1 100")
	g.ticks(1).wantPrinted("changed 100 7; entity 2 true 100 7")
	g.ticks(1).wantPrinted("removed false 7 100; entity 2 true 7 nil")
}

func TestEventDataArrivesInSortedOrder(t *testing.T) {
	g := start(t, `Events:On("e", function(data) for k, v in pairs(data) do print(k, type(v) == "table" and v.y or v) end end)
		World:OnStart(function()
			local e = World:Spawn({ Position = { y = 2 } })
			Events:Emit("e", { z = e, a = e.Position, [2.5] = true, [-1] = Vector2.up, "one", [true] = 0 }) e:Despawn()
		end)`)
	g.ticks(1).wantPrinted("1 one; true 0; -1 1; 2.5 true; a 2; z entity 1")
	testkit.NoError(t, g.Emit("e", map[string]int{"d": 4, "b": 2, "c": 3, "a": 1}))
	g.ticks(1).wantPrinted("a 1; b 2; c 3; d 4")
}

func TestAReasonReadsTheSameOnEveryRun(t *testing.T) {
	g := start(t, `Commands:Define("no", { from = "player", run = function() return false, {} end })`)
	testkit.ErrorContains(t, g.ask(g.join("p"), "no", nil), "table: 0x00000001")
}

func TestNilWithAReasonRefuses(t *testing.T) {
	g := start(t, `
		Players:OnJoin(function(p) if p.Player.name == "" then return nil, "who are you?" end end)
		Commands:Define("buy", { from = "player", run = function() return nil, "sold out" end })
		Commands:Define("look", { from = "player", run = function() return 0, "fine" end })`)
	_, err := g.Join(systems.Applicant{})
	testkit.ErrorContains(t, err, "who are you?")
	player := g.join("p")
	testkit.ErrorContains(t, g.ask(player, "buy", nil), "sold out")
	testkit.NoError(t, g.ask(player, "look", nil))
}

func TestPlayersComeAndGo(t *testing.T) {
	g := start(t, `
		Players:OnJoin(function(p, options)
			if options.password == "wrong" then return false, "keep out" end
			World:Spawn({ Owner = {}, Team = { id = p.id } }).Owner.player = p
			World:Spawn({ Owner = { player = p } })
			for _, team in p:Owned("Team") do print("join", team.id == p.id, #Players:GetAll()) end
		end)
		for _, name in ipairs({ "OnDisconnect", "OnReconnect", "OnLeave" }) do
			Players[name](Players, function(p) print(name, p.Player.name) end)
		end
		Commands:Define("kick", { from = "player", run = function() Players:Kick(Players:GetAll()[2], "rude") Room:SetOpen(false) end })
		Commands:Define("end", { from = "player", run = function() Room:Close("over") end })`)
	a, b := g.join("a"), g.join("b")
	_, err := g.Join(systems.Applicant{Options: map[string]any{"password": "wrong"}})
	testkit.ErrorContains(t, err, "keep out")
	g.Disconnect(b)
	testkit.NoError(t, g.Reconnect(b))
	testkit.NoError(t, g.ask(a, "kick", nil))
	g.wantPrinted("join true 1; join true 2; OnDisconnect b; OnReconnect b; OnLeave b")
	if g.Joinable() || !slices.Equal(g.left, []string{"rude"}) {
		t.Errorf("open: %v; left: %q", g.Joinable(), g.left)
	}
	testkit.NoError(t, g.ask(a, "end", nil))
	if reason, _ := g.Closed(); reason != "over" {
		t.Errorf("closed for %q", reason)
	}
}

func TestListsFromTheAPIHaveALength(t *testing.T) {
	g := start(t, `World:OnStart(function() World:Spawn({ Position = {} }) end)
		World:System("s", { run = function() print(Players:GetAll().Length, World:Near(Vector3.zero, 1).Length) end })`)
	g.join("a")
	g.join("b")
	g.ticks(1).wantPrinted("2 1")
}

func TestNotificationsReachThoseWhoSee(t *testing.T) {
	g := start(t, `local items = World:Store("items")
		World:System("s", { run = function()
			local a, b = table.unpack(Players:GetAll())
			if Time.Tick == 1 then
				items:Spawn({ NetComponent = {} }) items:Hide(b)
				Players:Notify("all", { 1 }) Players:NotifyOne(a, "one", "hi")
			else items:Show(b) end
			items:First():Notify("item", Time.Tick)
		end })`)
	a, b := g.join("a"), g.join("b")
	g.ticks(2)
	if !slices.Equal(g.heard[a], []string{"all [1]", "one hi", "item 1", "item 2"}) || !slices.Equal(g.heard[b], []string{"all [1]", "item 2"}) {
		t.Errorf("heard %q and %q", g.heard[a], g.heard[b])
	}
}

func TestAValueKeptByEachNeverMeansAnotherEntity(t *testing.T) {
	for _, keep := range []string{
		`kept = kept or h`, `if not kept then kept = h end`, `global = global or h kept = global`,
		`if not box.h then box.h = h end kept = box.h`, `box[#box + 1] = h kept = box[1]`, `box[h] = true kept = next(box)`,
		`local t = { h } kept = kept or t[1]`, `table.insert(box, h) kept = box[1]`, `local a, b = _, h kept = kept or b`,
		`get = get or function() return h end kept = get()`, `local _ = catcher + h`, `local _ = catcher .. h`, `catcher.x = h`,
		`local _ = catcher[h]`, `return catch(h)`, `for _ in catch, h do end`,
	} {
		t.Run(keep, func(t *testing.T) {
			start(t, `local kept, get local box = {}
				local function catch(v) kept = kept or v end
				local function second(_, v) catch(v) end
				local catcher = setmetatable({}, { __add = second, __concat = second, __index = second, __newindex = function(_, _, v) catch(v) end })
				World:OnStart(function() for i = 1, 3 do World:Spawn({ Team = {}, Health = { max = i } }) end end)
				World:System("s", { query = { "Team", "Health" }, each = function(_, h) `+keep+` end })
				World:System("t", { run = function() print(kept.max) end })`).ticks(1).wantPrinted("1")
		})
	}
}

func TestOnLeaveRunsForADespawnedPlayerUnlessTheDespawnIsUndone(t *testing.T) {
	g := setup{room: systems.Config{KeepPlayers: true}, script: `
		Commands:Define("quit", { from = "player", params = { fail = "bool" }, run = function(params, player)
			player:Despawn()
			assert(not params.fail)
		end })
		Players:OnLeave(function(player) print(player.Player.name .. " leaves") end)`}.start(t)
	ann := systems.Applicant{Name: "ann", Identity: "id"}
	player := testkit.Must(g.Join(ann))
	g.Submit(player, systems.Request{Name: "quit", Params: ecs.Fields{"fail": true}})
	testkit.ErrorContains(t, g.Tick(), "assertion failed")
	testkit.Equal(t, testkit.Must(g.Join(ann)), player)
	testkit.Equal(t, len(g.printed), 0)

	g.Submit(player, systems.Request{Name: "quit", Params: ecs.Fields{"fail": false}})
	g.ticks(1)
	testkit.DeepEqual(t, g.printed, []string{"ann leaves"})
	testkit.Equal(t, g.World().Alive(player), false)
}

func TestNotifyAfterDespawnIsHeardForAnEntityOfTheSameTick(t *testing.T) {
	g := start(t, `World:System("spark", { run = function()
		local spark = World:Spawn({ NetComponent = {} })
		spark:Despawn()
		spark:Notify("flash", 1)
	end })`)
	player := g.join("ann")
	testkit.DeepEqual(t, g.ticks(1).heard[player], []string{"flash 1"})
}
