-- A game whose command and OnJoin make random edits of every kind, and print all that they can observe.

World:Component("All", { b = "bool", i = "int", f = "float", d = "double", s = "string", r = "entity",
  e = { type = "enum", values = { "idle", "walk" } } })
World:Component("Bag", { n = "int[]", s = { type = "string[]", default = { "a" } }, r = "entity[]", note = "string" })
for n = 1, 7 do World:Component("Tag" .. n) end

-- The choices have a generator of their own, so that math.random is among what is tested.
local state
local function roll(n)
  state = state * 48271 % 2147483647
  return state // 7 % n + 1
end
local function pick(list) return list[roll(#list)] end

local failing -- whether this run will be undone, and so may end players and the room

local function all(loop)
  local found = {}
  for e in loop do found[#found + 1] = e end
  return found
end
local function with(...)
  local found = all(World:Query(...))
  return #found > 0 and pick(found) or World:Spawn({ NetComponent = {}, All = {}, Bag = {}, Position = {}, Owner = {} })
end
local function object()
  local e = with("NetComponent")
  return (failing or not e.Player) and e or World:Spawn({})
end
local function player() return pick(Players:GetAll()) end
local function store() return World:Store(roll(6) == 1 and "store" .. roll(40) or pick({ "main", "deck" })) end
local function word() return ("x"):rep(roll(5)) end

local makers = {
  { "All", function() return { i = roll(9), s = word(), r = object() } end },
  { "Bag", function() return { n = { roll(9), roll(9) }, r = { object() } } end },
  { "Position", function() return { x = roll(9), y = roll(9) } end },
  { "Owner", function() return { player = player() } end },
  { "Parent", function() return { entity = object() } end },
}
local function component()
  if roll(4) == 1 then return "Tag" .. roll(7), {} end
  local maker = pick(makers)
  return maker[1], maker[2]()
end
local function list()
  local bag = with("Bag").Bag
  local field = pick({ "n", "s", "r" })
  return bag[field], field == "n" and roll(9) or field == "s" and word() or object(), bag, field
end
local function show(name, entities)
  for i, e in ipairs(entities) do entities[i] = e.id end
  if not failing then print(name, table.concat(entities, " ")) end
end
local function spawn()
  local components = { NetComponent = {} }
  for _ = 1, roll(3) do
    local name, fields = component()
    components[name] = fields
  end
  store():Spawn(components)
end

local edits = {
  spawn, spawn,
  function() store():Spawn("mage", { Position = { x = roll(9) } }) end,
  function() object():Despawn() end,
  function() if roll(8) == 1 then store():Clear() end end,
  function() object():Add(component()) end,
  function() object():Remove((component())) end,
  function()
    local v = with("All").All
    v.b, v.i, v.f, v.d, v.s, v.e = not v.b, v.i + 1, v.f + 0.5, v.d - 0.1, word(), pick({ "idle", "walk" })
    v.r, v.i = object(), v.i * 2 % 100
  end,
  function() with("Position").Position.x = roll(9) end,
  function() with("Owner").Owner.player = player() end,
  function() with("Bag").Bag.note = word() end,
  function() local items, item = list() items[roll(#items + 1)] = item end,
  function() local items, item = list() table.insert(items, roll(#items + 1), item) end,
  function() local items = list() table.remove(items, roll(#items + 1)) end,
  function() local items, item, bag, field = list() bag[field] = { item } items[1] = item end,
  function() table.sort(with("Bag").Bag.n) end,
  function() local a, b = with("Bag").Bag, with("Bag").Bag a.s, b.s = b.s, a.s end,
  function() pcall(function() with("Bag").Bag.n[1] = "refused" end) end,
  function() with("All").All.i = math.random(1000) end,
  function() math.randomseed(roll(1000)) end,
  function() Events:Emit("news", roll(9)) end,
  function() object():Notify("about", { object() }) end,
  function() Players:Notify("all", object()) end,
  function() Players:NotifyOne(player(), "one", roll(9)) end,
  function() Commands:Send("later", { n = roll(99) }, { delay = (roll(12) - 1) / 30 }) end,
  function() store():Hide(player()) end,
  function() store():Show(player()) end,
  function() if failing then Players:Kick(player(), word()) end end,
  function() if failing then Room:SetOpen(false) end end,
  function() Room:SetListed(roll(2) == 1) end,
  function() if failing then Room:Close(word()) end end,
  function() show("near", World:Near({ x = roll(9), y = roll(9) }, 4)) end,
  function() show("owned", all(player():Owned("NetComponent"))) end,
  function() show("stored", all(store():Query((component())))) end,
}

local function play(p)
  state, failing = p.seed, p.ending == "error"
  for _ = 1, p.steps do pick(edits)() end
  if failing then World:Spawn("misspelt") end
  if p.ending == "refusal" then return false, "no" end
end

Commands:Define("play", { from = "player", params = { seed = "int", steps = "int", ending = "string" }, run = play })
Commands:Define("later", { params = { n = "int" }, run = function(p) print("later", p.n) end })
Players:OnJoin(function(_, options) if options.seed then return play(options) end end)

Events:On("news", function(n) print("news", n) end)
for _, name in ipairs({ "All", "Bag", "Position" }) do
  Events:OnAdded(name, function(e) print("added", name, e) end)
  Events:OnChanged(name, function(e) print("changed", name, e) end)
  Events:OnRemoved(name, function(e) print("removed", name, e) end)
end
Events:Watch("All.r", "Position", function(watcher, target) print("watched", watcher, target) end)
