package scripting_test

import (
	"runtime"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

const declarations = `World:Component("Tag") ` +
	`World:Component("All", { b = "bool", i = "int", f = "float", d = "double", s = { type = "string", default = "hi" }, ` +
	`e = { type = "enum", values = { "idle", "walk" } }, r = "entity" }) ` +
	`World:Component("Bag", { n = "int[]", s = { type = "string[]", default = { "a" } }, r = "entity[]" }) `

// inRule runs a body, which begins on line 1, once as a system's run and once as
// its each, which reaches fields in another way.
func inRule(t *testing.T, body string, check func(g *game, err error)) {
	for _, opening := range []string{`run = function() `, `with = "Sight", each = function() `} {
		g := setup{
			script: declarations + `World:System("s", { ` + opening + body + "\nend })",
			inGo: func(r *systems.Room) error {
				if _, err := r.World().Store("aside").Spawn(nil, components.Sight{}); err != nil {
					return err
				}
				_, err := r.World().DefineAsset("mage", "units", components.Health{Current: 30, Max: 40})
				return err
			},
		}.start(t)
		check(g, g.Tick())
	}
}

type printing struct{ name, body, want string }

func checkPrinting(t *testing.T, cases []printing) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			inRule(t, c.body, func(g *game, err error) {
				testkit.NoError(t, err)
				g.wantPrinted(c.want)
			})
		})
	}
}

func TestEntities(t *testing.T) {
	checkPrinting(t, []printing{
		{"an asset with overrides", `local e = World:Spawn("mage", { Health = { current = 5 }, Tag = {} })
			print(e.asset, e.store, e.Health.current, e.Health.max, e:Has("Tag"), e.Position)`, "mage units 5 40 true nil"},
		{"no asset", `local e = World:Spawn({ Position = { x = 1 } }) print(e.asset, e.store, e.Position.x, e)`, "nil main 1 entity 2"},
		{"add sets only the given fields", `local e = World:Spawn("mage")
			print(e:Add("Health", { max = 9 }).current, e.Health.max) e:Remove("Health") e:Remove("Health") print(e.Health)`, "30 9; nil"},
		{"identity", `local e = World:Spawn({ Tag = {} }) local t = { [e] = 1 }
			print(t[World:First("Tag")], e == World:First("Tag"), e == World:Spawn({}), e.Tag == e.Tag)`, "1 true false true"},
		{"a stale entity never finds a new one", `local e = World:Spawn("mage") e.Health.current = 1 e:Despawn() e:Despawn()
			local new = World:Spawn("mage") print(e:IsAlive(), e.id, e.Health, e:Has("Health"), e.asset, e.store, e == new, new.Health.current)`,
			"false 2 nil false nil nil false 30"},
		{"children go at once", `local p = World:Spawn({}) local c = World:Spawn({ Parent = {} }) c.Parent.entity = p
			p:Despawn() print(c:IsAlive())`, "false"},
		{"a parent given by Add", `local p, c = World:Spawn({}), World:Spawn({ Parent = {} }) World:Spawn({}):Despawn()
			c:Add("Parent", { entity = p }) p:Despawn() print(c:IsAlive())`, "false"},
		{"stores", `local s = World:Store("items") local e = s:Spawn("mage") World:Spawn("mage")
			local child = World:Spawn({ Parent = { entity = e } })
			for found in s:Query("Health") do print(found == e) end
			print(e.store, s:Count(), s:First("Health") == e, World:Count("Health"), s == World:Store("items"))
			s:Clear() print(s:Count(), s:First(), World:Count("Health"), child:IsAlive())`, "true; items 1 true 2 true; 0 nil 1 false"},
	})
}

func TestFields(t *testing.T) {
	checkPrinting(t, []printing{
		{"defaults, in declared order", `for k, v in pairs(World:Spawn({ All = {} }).All) do print(k, v) end`, "b false; i 0; f 0; d 0; s hi; e idle"},
		{"every type", `local e = World:Spawn({ All = {} }) local a = e.All
			a.b, a.i, a.f, a.d, a.s, a.e, a.r = true, -3, 0.1, 0.1, "x", "walk", e
			print(a.b, a.i, a.f == 0.1, a.d == 0.1, a["s"], a.e, a.r == e) a.r = nil print(a.r, a)`, "true -3 false true x walk true; nil All of entity 2"},
		{"a reference to the dead", `local t = World:Spawn({}) local a = World:Spawn({ All = { r = t } }).All t:Despawn() World:Spawn({}) print(a.r)`, "nil"},
		{"a refused write changes nothing", `local e = World:Spawn({ All = { i = 4 } })
			print((pcall(function() e.All.i = 0.5 end)), (pcall(e.Add, e, "All", { i = 1, s = 2 })), e.All.i)`, "false false 4"},
		{"a kept value follows its entity", `local a, b = World:Spawn({ Health = { max = 1 } }), World:Spawn({ Health = { max = 2 } })
			local kept = b.Health a:Despawn() b:Add("Tag") World:Spawn({ Health = {} }) kept.current = 7 print(kept.max, b.Health.current)`, "2 7"},
		{"values and vectors as fields", `local a = World:Spawn({ Position = Vector3.new(1, 2, 3) })
			local b = World:Spawn({ Velocity = a.Position }) b:Add("Velocity", Vector2.new(8, 9)) print(b.Velocity.x, b.Velocity.z, a.Position.x)`, "8 3 1"},
	})
}

func TestLists(t *testing.T) {
	const bag = `local e = World:Spawn({ Bag = { n = { 3, 1, 2 } } }) local n = e.Bag.n `
	const party = `local a, b, c = World:Spawn({}), World:Spawn({}), World:Spawn({}) local e = World:Spawn({ Bag = { r = { a, b, c } } })
		local r = e.Bag.r b:Despawn() `
	checkPrinting(t, []printing{
		{"reading", bag + `print(#n, n.Length, n[1], n[0], n[4], n[1.5], n == e.Bag.n, n, next(n))`, "3 3 3 nil nil nil true Bag.n of entity 2 1 3"},
		{"loops", bag + `for i, v in ipairs(n) do print(i, v) end for i, v in pairs(e.Bag.s) do print(i, v) end`, "1 3; 2 1; 3 2; 1 a"},
		{"assignment", bag + `n[#n + 1] = 9 n[1] = 5 print(table.concat(n, ",")) n[#n] = nil n[#n + 1] = nil print(table.unpack(n))`, "5,1,2,9; 5 1 2"},
		{"insert and remove", bag + `table.insert(n, 7) table.insert(n, 1, 8) print(table.remove(n), table.remove(n, 2), table.concat(n, "", 2))
			e.Bag.n = {} n = e.Bag.n print(table.remove(n), #n, next(n))`, "7 3 12; nil 0 nil"},
		{"sort", bag + `table.sort(n) print(unpack(n)) table.sort(n, function(x, y) e:Add("Tag") return x > y end) print(table.unpack(n, 2, 3))`, "1 2 3; 2 1"},
		{"assigning copies", bag + `local t = { 1 } e.Bag.n = t t[1] = 2 n = e.Bag.n local o = World:Spawn({ Bag = { n = n } }) n[1] = 3
			table.insert(o.Bag.s, "b") print(o.Bag.n[1], n[1], #e.Bag.s)`, "1 3 1"},
		{"gone entities keep their place", party + `for i, v in ipairs(r) do print(i, v) end for i in pairs(r) do print(i) end
			c:Despawn() print(#r, select("#", table.unpack(r)))`, "1 entity 2; 2 nil; 3 entity 4; 1; 3; 3 3"},
		{"gone entities sort last", party + `table.sort(r, function(x, y) return x.id > y.id end) print(table.unpack(r))`, "entity 4 entity 2 nil"},
		{"a table with gaps", party + `e.Bag.r = { r[3], r[2], r[1] } print(table.unpack(e.Bag.r))`, "entity 4 nil entity 2"},
		{"tables still work", `local t = { 2, 1 } table.insert(t, 3) table.sort(t) for _, v in ipairs(t) do print(v) end`, "1; 2; 3"},
	})
}

func TestAListViewKeepsItsItemsLikeATable(t *testing.T) {
	const bags = `local a, b = World:Spawn({ Bag = { n = { 1, 2 } } }), World:Spawn({ Bag = { n = { 3 } } }) local old = a.Bag.n
		local function show(...) local all = {} for i, list in ipairs({ ... }) do all[i] = "[" .. table.concat(list) .. "]" end
			print(table.concat(all)) end `
	checkPrinting(t, []printing{
		{"a swap", bags + `a.Bag.n, b.Bag.n = b.Bag.n, a.Bag.n show(a.Bag.n, b.Bag.n)`, "[3][12]"},
		{"an assignment", bags + `a.Bag.n = {} show(old, a.Bag.n) print(old == a.Bag.n, old == old, old)`, "[12][]; false true a former Bag.n"},
		{"edits afterwards", bags + `a.Bag.n = { 7 } table.insert(old, 1, 9) table.sort(old) a.Bag.n[2] = 8 show(old, a.Bag.n)`, "[129][78]"},
		{"Add", bags + `local s = a.Bag.s a:Add("Bag", { n = { 5 } }) s[2] = "b" show(old, a.Bag.n, a.Bag.s)`, "[12][5][ab]"},
		{"Add of another's value", bags + `a:Add("Bag", b.Bag) show(old, a.Bag.n)`, "[12][3]"},
		{"Remove", bags + `a:Remove("Bag") a:Add("Bag") show(old, a.Bag.n)`, "[12][]"},
		{"Despawn", bags + `a:Despawn() b.Bag.n = old show(old, b.Bag.n)`, "[12][12]"},
		{"a parent's Despawn", bags + `a:Add("Parent", { entity = b }) b:Despawn() show(old)`, "[12]"},
		{"Clear", bags + `World:Store("main"):Clear() show(old)`, "[12]"},
		{"a view that is assigned to its own field", bags + `a.Bag.n = old a:Add("Bag", { n = old }) a:Add("Bag", a.Bag) old[3] = 3 show(a.Bag.n)`, "[123]"},
		{"a refused assignment", bags + `pcall(function() a.Bag.n = { "x" } end) pcall(a.Add, a, "Bag", { n = 1 }) old[3] = 3 show(a.Bag.n)`, "[123]"},
		{"a loop that empties the field", bags + `for _, n in ipairs(a.Bag.n) do a.Bag.n = {} print(n) end`, "1; 2"},
		{"a comparison that empties the field", bags + `table.sort(old, function(x, y) a.Bag.n = {} return x > y end) show(old, a.Bag.n)`, "[21][]"},
		{"a key", bags + `print(({ [old] = "found" })[a.Bag.n])`, "found"},
	})
}

func TestAppendingToAListOfStringsCostsOneItem(t *testing.T) {
	setup{instructions: 1_500_000, script: declarations + `World:System("fill", { run = function()
		local bag = World:Spawn({ Bag = { s = {} } }).Bag
		for i = 1, 65535 do bag.s[i] = "sixteen letters." end
		print(#bag.s, pcall(function() bag.s[1] = ("x"):rep(32) end))
		print(pcall(function() bag.s[2] = ("x"):rep(17) end))
	end })`}.start(t).ticks(1).wantPrinted("65535 true; false game.lua:5: Bag.s: a list holds at most 1048576 bytes, not 1048577")
}

func TestQueries(t *testing.T) {
	const three = `local all = {} for i = 1, 3 do all[i] = World:Spawn({ Health = { current = i }, Position = { x = 4 - i } }) end `
	checkPrinting(t, []printing{
		{"nested, and left early", three + `for _, a in World:Query("Health") do
			for _, p, b in World:Query("Position", "Health") do print(a.current, b.current, p.x) break end end
			print(World:Spawn({}):IsAlive())`, "1 1 3; 2 1 3; 3 1 3; true"},
		{"edits during the loop", three + `for e, h in World:Query("Health") do
			print(h.current) e:Add("Tag") all[2]:Despawn() World:Spawn({ Health = {} }) end`, "1; 3"},
		{"losing the component before the turn", three + `for _, h in World:Query("Health") do print(h.current) all[3]:Remove("Health") end`, "1; 2"},
		{"in a coroutine", three + `local step = coroutine.wrap(function() for _, h in World:Query("Health") do coroutine.yield(h.current) end end)
			print(step(), step())`, "1 2"},
	})
}

func TestADeadEntityIsStillTheSameKey(t *testing.T) {
	g := start(t, `local names = {}
		World:OnStart(function() names[World:Spawn({ Health = {} })] = "first" end)
		World:System("churn", { run = function()
			if Time.Tick == 2 then World:First("Health"):Despawn() end
			for _ = 1, 1000 do World:Spawn({}):Despawn() end
		end })
		Events:OnRemoved("Health", function(e) print(names[e], e.id) end)`)
	testkit.NoError(t, g.AddSystem(systems.Func("collect", func(*systems.Tick) error { runtime.GC(); return nil })))
	g.ticks(2).wantPrinted("first 1")
}

func TestGoMayBindAStructAfterLoad(t *testing.T) {
	type Bag struct {
		Count int32
		Items []int32
	}
	g := start(t, `World:Component("Bag", { items = "int[]", count = "int" })
		local bag, items
		World:OnStart(function() bag = World:Spawn({ Bag = {} }).Bag items = bag.items end)
		World:System("s", { query = "Bag", each = function(b) b.count = bag.count + 1 table.insert(items, b.count) end })`).ticks(1)
	bags := ecs.NewMap[Bag](g.World())
	if bag := bags.Get(g.ticks(1).World().Query(ecs.Filter{}).First()); bag.Count != 2 || len(bag.Items) != 2 || bag.Items[1] != 2 {
		t.Errorf("got %+v", bag)
	}
}
