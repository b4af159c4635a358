local role = require("role")
local SPEED, BOLT_SPEED, DAMAGE = 6, 18, 10
local DROPS = { "gold", "gold", "potion", "gem" }

local function heroOf(player)
  for hero in player:Owned("Hero") do return hero end
end

local function shoot(hero, angle)
  if hero.Hero.cooldown > 0 or hero:Has("Down") then return end
  hero.Hero.cooldown = 5
  World:Spawn("bolt", { Position = hero.Position, Bolt = { by = hero.Owner.player },
    Velocity = { x = math.cos(angle) * BOLT_SPEED, y = math.sin(angle) * BOLT_SPEED } })
end

local function slot(bag, item)
  for i, name in ipairs(bag.items) do if name == item then return i end end
end

local AXIS = { type = "float", min = -1, max = 1 }
Commands:Define("move", { from = "player", params = { x = AXIS, y = AXIS }, run = function(p, player)
  local hero = heroOf(player)
  if not hero then return false, "you have no hero here" end
  hero.Hero.moveX, hero.Hero.moveY = p.x, p.y
end })

Commands:Define("shoot", { from = "player", params = { angle = { type = "float", min = -7, max = 7 } }, run = function(p, player)
  local hero = heroOf(player)
  if not hero then return false, "you have no hero here" end
  shoot(hero, p.angle)
end })

Commands:Define("drink", { from = "player", run = function(_, player)
  local hero, bag = heroOf(player), player.Bag
  local i = hero and slot(bag, "potion")
  if not i then return false, "you have no potion" end
  bag.counts[i] = bag.counts[i] - 1
  if bag.counts[i] == 0 then table.remove(bag.items, i); table.remove(bag.counts, i) end
  hero.Health.current = math.min(hero.Health.max, hero.Health.current + 40)
end })

Players:OnDisconnect(function(player)
  local hero = heroOf(player)
  if hero then hero.Hero.moveX, hero.Hero.moveY = 0, 0 end
end)

World:System("walk", { query = { "Hero", "Velocity", "Health" }, each = function(hero, velocity, health)
  local scale = health.current > 0 and SPEED / math.max(1, math.sqrt(hero.moveX ^ 2 + hero.moveY ^ 2)) or 0
  velocity.x, velocity.y = hero.moveX * scale, hero.moveY * scale
  hero.cooldown = math.max(0, hero.cooldown - 1)
end })

World:System("autofire", { every = 6, query = "Position", with = "Hero", each = function(at, hero)
  if not role.isPractice() then return end
  local monster = World:Nearest(at, 8, { with = "Monster" })
  if monster then shoot(hero, math.atan(monster.Position.y - at.y, monster.Position.x - at.x)) end
end })

local function kill(monster, player)
  if math.random() < 0.3 then World:Spawn("loot", { Position = monster.Position, Loot = { item = DROPS[math.random(#DROPS)] } }) end
  if player then
    local progress, points = player.Progress, World:First("Run").Run.level
    progress.xp, progress.earned, progress.kills = progress.xp + points, progress.earned + points, progress.kills + 1
  end
  monster:Despawn()
end

World:System("bolts", { query = "Bolt", each = function(bolt, entity)
  bolt.ticks = bolt.ticks - 1
  if bolt.ticks <= 0 then entity:Despawn() end
end })

Events:OnTouch("Bolt", "TileMap", function(bolt) bolt:Despawn() end)

Events:OnTouch("Bolt", "Monster", function(bolt, monster)
  monster.Health.current = monster.Health.current - DAMAGE
  if monster.Health.current <= 0 then kill(monster, bolt.Bolt.by) end
  bolt:Despawn()
end)

World:System("pickup", { every = 3, query = { "Position", "Owner" }, with = "Hero", without = "Down", each = function(at, owner)
  for _, loot in ipairs(World:Near(at, 1.2, { with = "Loot" })) do
    local bag = owner.player.Bag
    local i = slot(bag, loot.Loot.item) or #bag.items + 1
    bag.items[i], bag.counts[i] = loot.Loot.item, (bag.counts[i] or 0) + 1
    loot:Despawn()
  end
end })
