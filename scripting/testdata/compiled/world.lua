-- The world in which the functions of grammar.txt run. The test puts COUNT and WILD before this file, and its systems
-- after it. A wild world also has NaN, infinities, the limits of types, and tables with holes and values of mixed types.
local KINDS = { "ant", "bee", "cat" }
World:Component("A", {
  f = "float", d = "double", i = "int", b = "bool", name = "string", kind = { type = "enum", values = KINDS },
  serial = "int", secret = { type = "int", default = 4, send = "never" }, slot = "int", ref = "entity", ints = "int[]", floats = "float[]", refs = "entity[]",
})
World:Component("B", { f = "float", d = "double", i = "int", b = "bool", kind = { type = "enum", values = { "cat", "dog", "ant", "bee" } } })
World:Component("C", { f = "float", i = "int", b = "bool", ref = "entity" })
World:Component("Tag")
-- Out gets the last values of a function's locals.
World:Component("Out", { x = "double", y = "double", vx = "double", vy = "double", wz = "double", flag = "bool", any = "double", o = "entity" })

local function oneOf(choices) return choices[math.random(#choices)] end
local function spoiled() return WILD and math.random(30) == 1 end

local function someNumber()
  if spoiled() then return oneOf({ 0 / 0, 1 / 0, -1 / 0, -1 / math.huge, 3e38, 5e-324, 2 ^ 31, 2 ^ 53, -2 ^ 63 }) end
  return math.random(2) == 1 and math.random(-3, 3) or (math.random() - 0.5) * 20
end

local function someInt()
  return spoiled() and oneOf({ 2147483647, -2147483648 }) or math.random(-10, 10)
end

local function filled(count, item)
  local items = {}
  for i = 1, count do items[i] = item(i) end
  return items
end

-- Returns a table of 8 items, of which a wild world loses some, or has others in their place.
local function eight(item)
  local items = filled(8, item)
  if WILD and math.random(2) == 1 then items[math.random(8)] = ({ false, true, "7", "word", {} })[math.random(7)] end
  return items
end

LIMIT = 7
local outer, on, word, tuning = 2.5, true, "bee", { gain = -3, { 4 } }
local numbers, flags, sparse, grid, records, stats, herd, boss, kept, byEntity, wind, map
local NAMES, SIDES = { "bee", "ant", "cat", "ant", "bee", "cat", "cat", "ant" }, { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local FILTER, counter = { with = "C" }, 0

local function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end
local function two(x) return x, -x end
local function some(x) if x > 0 then return x, 1 elseif x < -1 then return end return two(x) end
local function bump(value, by) value.f = value.f + (by or 1) return value.b end
local function whole(x) return math.floor(clamp(x, -1e6, 1e6)) end
local function factorial(n) if n <= 1 then return 1 end return n * factorial(n - 1) end
local function vector(at) return Vector2.new(at.x, at.y) end
local function weigh(value) if value == nil then return -1 elseif value == false then return -2 elseif value == true then return -3 end return value end
local function find(items, least) for i, item in ipairs(items) do if item >= least then return i end end end
local function firstWith(at, radius, name)
  for _, other in ipairs(World:Near(at, radius)) do if other:Has(name) then return other end end
end
local shape = math.abs

local Class = { speed = 9, armor = 4 }
Class.__index = Class
function Class.__eq(one, other) return one.speed == other.speed end
function Class:power(level) return self.speed * level end
local COMPUTED = { __index = function(_, key) counter = counter + 1 return counter end, __len = function() return 3 end }

local function newRecord() return { x = someNumber(), y = someNumber(), open = math.random(2) == 1, bonus = math.random(2) == 1 and 5 or nil } end
local function newStats()
  return {
    ant = { speed = someNumber(), armor = 1, flies = false, prey = "bee", drops = { 1, 2 } },
    bee = { speed = someNumber(), armor = 2, flies = true, prey = "cat", drops = { 3 }, sting = 6 },
    cat = not spoiled() and { speed = someNumber(), armor = 0, prey = "ant", drops = { 4, 5, 6 } } or nil,
  }
end
local units = filled(8, function(i) return setmetatable({ speed = i % 2 == 0 and i or nil }, Class) end)

local function newMap(size)
  local made = World:NewMap(size, size)
  for _ = 1, 3 * size do made:SetSolid(math.random(size) - 1, math.random(size) - 1, true) end
  return made
end

-- The entities lie about one to a unit square, many of them on the same spot or equally far apart.
local side = math.ceil(math.sqrt(COUNT))
local function coordinate()
  return spoiled() and someNumber() or math.random(2) == 1 and math.random(side) or math.random() * side
end

local function newParts()
  local parts = {
    NetComponent = {}, Out = {},
    A = {
      f = someNumber(), d = someNumber(), i = someInt(), b = math.random(2) == 1, name = oneOf(NAMES), kind = oneOf(KINDS),
      slot = spoiled() and oneOf({ 0, -1, 9 }) or math.random(8),
      ints = filled(math.random(spoiled() and 0 or 2, 4), someInt), floats = filled(math.random(0, 3), someNumber),
    },
    B = { f = someNumber(), d = someNumber(), i = someInt(), b = math.random(2) == 1, kind = oneOf(KINDS) },
    Position = { x = coordinate(), y = coordinate(), z = math.random(8) == 1 and 0.5 or 0 },
  }
  if math.random(3) == 1 then parts.C = { f = someNumber(), i = someInt(), b = math.random(2) == 1 } end
  if math.random(8) == 1 then parts.Tag = {} end
  return parts
end

local function populate()
  numbers, flags, records = eight(someNumber), eight(function() return math.random(2) == 1 end), eight(newRecord)
  sparse = { [0] = 1, [-1] = 2, [2] = false, [3] = 4, [2.5] = 5, [7] = true, [100] = 6, [2 ^ 40] = 7, ant = 8, [true] = 9 }
  grid, stats = eight(function() return eight(someNumber) end), newStats()
  wind, map, herd = Vector2.new(0.5, -2), newMap(8), {}

  local player, variety = Players:GetAll()[1], filled(math.min(COUNT, 200), newParts)
  for i = 1, COUNT do
    local parts = variety[(i - 1) % #variety + 1]
    parts.A.serial, parts.Owner = i, { player = i % 9 > 0 and player or nil }
    if i > #variety then parts.Position = { x = coordinate(), y = coordinate() } end
    herd[i] = World:Store(i % 16 == 0 and "far" or "main"):Spawn(parts)
  end
  boss, kept, byEntity = herd[1], filled(8, function(i) return herd[i].A end), { [herd[1]] = 1, [herd[2]] = false, [herd[3]] = 2.5 }

  -- No system selects these entities, but references and searches find them.
  local others = filled(3, function()
    local parts = newParts()
    parts.Out = nil
    if WILD then parts[oneOf({ "A", "B", "Position", "Out" })] = nil end
    return World:Spawn(parts)
  end)
  local gone = World:Spawn({})
  local function someEntity() return math.random(6) == 1 and oneOf(others) or oneOf(herd) end
  for i, entity in ipairs(herd) do
    entity.A.ref = ({ gone, entity, boss, herd[i + 1], herd[i - 1], nil })[math.random(12)] or i % 7 > 0 and someEntity() or nil
    if i <= #variety then entity.A.refs = { someEntity(), i % 4 == 0 and gone or someEntity() } end
    if entity.C then entity.C.ref = someEntity() end
  end
  gone:Despawn()
end

-- A client runs no OnStart.
World:System("populate", { stage = "pre", run = function() if Time.Tick == 1 then populate() end end })
Events:On("ping", function(data) print("ping", data.n, data.who) end)
Events:OnAdded("C", function(entity, new) print("added", entity, new.i) end)
Events:OnChanged("C", function(entity, old, new) print("changed", entity, old.f, new.f, new.i) end)
