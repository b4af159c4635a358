-- A tower defence that plays itself for ever. Each field has its own road, towers, waves, gold and lives.
local FIELDS = 9 -- The population grows with this, at the same density.

local stats = require("stats")
local field = require("field")

local START_LIVES = 20
local WAVE_PAUSE = 1
local HIT_RADIUS = 0.6
local CREEP_KINDS = { "grunt", "runner", "brute", "troll" }
local TOWER_KINDS = { "arrow", "cannon", "frost", "sniper" }

World:Component("Base", {
  gold = "int",
  lives = { type = "int", default = START_LIVES },
  wave = { type = "int", default = 1 },
  sent = { type = "int", send = "never" },
  timer = { type = "float", send = "never" },
  road = { type = "int", send = "never" },
  towers = { type = "entity[]", send = "never" },
})
World:Component("Creep", {
  kind = { type = "enum", values = CREEP_KINDS },
  base = "entity",
  road = { type = "int", send = "never" },
  waypoint = { type = "int", default = 2, send = "never" },
  walked = { type = "float", send = "never" },
})
World:Component("Slowed", { factor = "float", left = { type = "float", send = "never" } })
World:Component("Tower", {
  kind = { type = "enum", values = TOWER_KINDS },
  level = { type = "int", default = 1 },
  cooldown = { type = "float", send = "never" },
  target = "entity",
})
World:Component("Shot", { kind = { type = "enum", values = TOWER_KINDS }, damage = "int", target = "entity" })

-- The waypoints of each field's road, in world units.
local roads = {}
local columns = math.ceil(math.sqrt(FIELDS))

local function origin(index)
  return (index - 1) % columns * field.width, (index - 1) // columns * field.height
end

for index = 1, FIELDS do
  local left, bottom = origin(index)
  roads[index] = {}
  for i, point in ipairs(field.road) do
    roads[index][i] = { x = left + point.x, y = bottom + point.y }
  end
end

local function distance(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  return math.sqrt(dx * dx + dy * dy)
end

local function direction(from, to)
  local length = distance(from, to)
  if length == 0 then return 0, 0, 0 end
  return (to.x - from.x) / length, (to.y - from.y) / length, length
end

-- Creeps

local function spawnCreep(base, kind, toughness)
  local info = stats.creeps[kind]
  local health = math.floor(info.health * toughness)
  local road = base.Base.road
  return World:Spawn("creep", {
    Position = roads[road][1],
    Shape = { size = info.size, color = info.color },
    Health = { current = health, max = health },
    Creep = { kind = kind, base = base, road = road },
  })
end

-- Moves a creep along its road, and returns true once it has reached the end.
local function advance(creep, position, step)
  local road = roads[creep.road]
  creep.walked = creep.walked + step
  while step > 0 do
    local goal = road[creep.waypoint]
    if not goal then return true end
    local dx, dy, length = direction(position, goal)
    if length > step then
      position.x = position.x + dx * step
      position.y = position.y + dy * step
      break
    end
    position.x, position.y = goal.x, goal.y
    creep.waypoint = creep.waypoint + 1
    step = step - length
  end
  return false
end

local function hurt(entity, damage)
  local creep, health = entity.Creep, entity.Health
  local info = stats.creeps[creep.kind]
  health.current = health.current - math.max(1, damage - info.armor)
  if health.current <= 0 then
    local base = creep.base.Base
    base.gold = base.gold + info.bounty
    entity:Notify("killed", { bounty = info.bounty })
    entity:Despawn()
  end
end

World:System("waves", {
  query = "Base",
  each = function(base, entity)
    base.timer = base.timer - Time.Delta
    if base.timer > 0 then return end
    local wave = stats.waves[base.wave]
    spawnCreep(entity, wave.kinds[base.sent % #wave.kinds + 1], wave.toughness)
    base.sent = base.sent + 1
    base.timer = wave.gap
    if base.sent >= wave.count then
      base.wave = base.wave % #stats.waves + 1
      base.sent = 0
      base.timer = WAVE_PAUSE
      if base.wave == 1 then Events:Emit("roundOver", { base = entity, won = true }) end
    end
  end,
})

World:System("walk", {
  query = { "Creep", "Position" },
  each = function(creep, position, entity)
    local info = stats.creeps[creep.kind]
    local speed = info.speed
    local slowed = entity.Slowed
    if slowed then speed = speed * slowed.factor end
    if advance(creep, position, speed * Time.Delta) then
      local base = creep.base.Base
      base.lives = base.lives - (info.lives or 1)
      if base.lives <= 0 then Events:Emit("roundOver", { base = creep.base, won = false }) end
      entity:Despawn()
    end
  end,
})

World:System("thaw", {
  query = "Slowed",
  each = function(slowed, entity)
    slowed.left = slowed.left - Time.Delta
    if slowed.left <= 0 then entity:Remove("Slowed") end
  end,
})

World:System("regenerate", {
  query = { "Creep", "Health" },
  every = 10,
  each = function(creep, health)
    local regen = stats.creeps[creep.kind].regen
    if regen and health.current < health.max then
      health.current = math.min(health.max, health.current + regen)
    end
  end,
})

-- Towers

-- How much a tower with this way of aiming wants to shoot at a creep.
local function priority(aim, position, entity)
  if aim == "first" then
    return entity.Creep.walked
  elseif aim == "strongest" then
    return entity.Health.current
  end
  return -distance(position, entity.Position)
end

local function pickTarget(position, range, aim)
  local best, bestScore = nil, -math.huge
  for _, other in ipairs(World:Near(position, range)) do
    if other:Has("Creep") then
      local score = priority(aim, position, other)
      if score > bestScore then best, bestScore = other, score end
    end
  end
  return best
end

World:System("aim", {
  query = { "Tower", "Position", "Shape" },
  each = function(tower, position, shape)
    local info = stats.towers[tower.kind]
    local range = info.range * stats.levels[tower.level].range
    local target = tower.target
    if not target or distance(position, target.Position) > range then
      target = pickTarget(position, range, info.aim)
      tower.target = target
    end
    if target then
      local at = target.Position
      shape.rotation = math.deg(math.atan(at.y - position.y, at.x - position.x))
    end
  end,
})

World:System("fire", {
  query = { "Tower", "Position" },
  each = function(tower, position)
    tower.cooldown = math.max(0, tower.cooldown - Time.Delta)
    if tower.cooldown > 0 or not tower.target then return end
    local info = stats.towers[tower.kind]
    local damage = info.damage * stats.levels[tower.level].damage
    if math.random() < 0.1 then damage = damage * 2 end
    World:Spawn("shot", {
      Position = position,
      Shape = { color = info.color },
      Shot = { kind = tower.kind, damage = math.floor(damage), target = tower.target },
    })
    tower.cooldown = info.reload
  end,
})

-- Shots

local function explode(shot, position)
  local info = stats.towers[shot.kind]
  if info.slow then shot.target:Add("Slowed", { factor = info.slow, left = info.slowFor }) end
  if info.splash then
    for _, other in ipairs(World:Near(position, info.splash)) do
      if other:Has("Creep") then hurt(other, shot.damage) end
    end
  else
    hurt(shot.target, shot.damage)
  end
end

World:System("home", {
  query = { "Shot", "Position", "Velocity" },
  each = function(shot, position, velocity, entity)
    if not shot.target then
      entity:Despawn()
      return
    end
    local dx, dy, length = direction(position, shot.target.Position)
    if length < HIT_RADIUS then
      explode(shot, position)
      entity:Despawn()
    else
      local speed = stats.towers[shot.kind].shotSpeed
      velocity.x, velocity.y = dx * speed, dy * speed
    end
  end,
})

-- The player that the game plays by itself

World:System("upgrade", {
  query = "Base",
  every = 30,
  each = function(base)
    local tower = base.towers[math.random(#base.towers)].Tower
    local cost = stats.towers[tower.kind].cost * tower.level
    if tower.level < #stats.levels and base.gold >= cost then
      base.gold = base.gold - cost
      tower.level = tower.level + 1
    end
  end,
})

Events:On("roundOver", function(event)
  local base = event.base.Base
  base.gold, base.lives, base.wave, base.sent = 0, START_LIVES, 1, 0
  for _, tower in ipairs(base.towers) do tower.Tower.level = 1 end
  event.base:Notify("roundOver", { won = event.won })
end)

local function buildField(index)
  local road, points = roads[index], {}
  for _, point in ipairs(road) do
    table.insert(points, point.x)
    table.insert(points, point.y)
  end
  World:Spawn({ NetComponent = {}, Shape = { kind = "path", size = 2, color = "#3a3226", points = points } })

  local base = World:Spawn("base", { Position = road[#road], Base = { road = index, wave = (index - 1) % #stats.waves + 1 } })
  local left, bottom = origin(index)
  for _, site in ipairs(field.towers) do
    local info = stats.towers[site.kind]
    table.insert(base.Base.towers, World:Spawn("tower", {
      Position = { x = left + site.x, y = bottom + site.y },
      Shape = { color = info.color },
      Tower = { kind = site.kind, cooldown = math.random() * info.reload },
    }))
  end

  -- The battle is already under way when the room starts.
  for _ = 1, 50 do
    local creep = spawnCreep(base, CREEP_KINDS[math.random(#CREEP_KINDS)], 1)
    advance(creep.Creep, creep.Position, math.random() * 70)
  end
end

World:OnStart(function()
  for index = 1, FIELDS do buildField(index) end
end)
