-- One party's dungeon: a row of halls full of monsters, with their king in the last.
local dig = require("dig")

local LEVEL = Room.Options.level
local HALLS = math.min(2 + LEVEL, 8)
local STANDING = { with = "Wand" } -- the heroes who have not fallen
local DROPS = { "gold", "gold", "gold", "gold", "potions" }
local SECONDS_TO_CHEER = 3

World:Component("Loot", { item = "string" }) -- a field of Bag

local function spawnMonster(asset, hall)
  local place = hall.center + Vector2.new(math.random() - 0.5, math.random() - 0.5) * 6
  local health = World:Spawn(asset, { Position = place }).Health
  health.max = health.max * (LEVEL + 1) // 2
  health.current = health.max
end

World:OnStart(function()
  local halls = { Rect.new(2, 5, 9, 8) }
  for n = 2, HALLS do
    local hall = Rect.new(13 * n - 11, math.random(3, 8), 9, 8)
    table.insert(halls, hall)
    table.insert(halls, Rect.new(hall.x - 4, math.random(8, 9), 4, 2)) -- the way in
    for i = 1, math.min(4 + LEVEL, 12) do spawnMonster(i % 3 == 0 and "bat" or "slime", hall) end
    if n == HALLS then spawnMonster("king", hall) end
  end
  dig(13 * HALLS, 19, halls)
  World:Spawn({ NetComponent = {}, Quest = { level = LEVEL, monsters = World:Count("Monster") } })
end)

-- Monsters hear further and further, so nobody has to search for the last one.
World:System("hunt", {
  query = "Monster", every = 15,
  each = function(monster, me)
    local prey = World:Nearest(me, 7 + Time.Seconds, STANDING)
    if prey then me:Add("Seek", { target = prey, speed = monster.speed }) end
    local bitten = World:Nearest(me, 1, STANDING)
    if not bitten then return end
    bitten.Health.current = math.max(0, bitten.Health.current - monster.bite)
    if bitten.Health.current > 0 then return end
    bitten:Remove("Wand")
    bitten:Add("Shape", { kind = "sprite", image = "ghost.svg" })
  end,
})

-- The whole party gets the experience, and whoever is quickest gets the loot.
local function slay(monster)
  for _, progress in World:Query("Progress") do
    progress.xp = progress.xp + monster.Monster.xp * LEVEL
    progress.level = 1 + math.floor(math.sqrt(progress.xp / 50))
  end
  local item = monster.asset == "king" and "gems" or DROPS[math.random(#DROPS)]
  World:Spawn("prop", { Position = monster.Position, Loot = { item = item }, Shape = { image = item .. ".svg" } })
  monster:Despawn()
end

Events:On("hit", function(hit)
  if not (hit.monster:IsAlive() and hit.player:IsAlive()) then return end
  local health = hit.monster.Health
  health.current = health.current - (8 + 2 * hit.player.Progress.level + hit.player.Bag.gems)
  if health.current <= 0 then slay(hit.monster) end
end)

-- Once the monsters are gone, loot flies to the nearest hero from anywhere.
World:System("collect", {
  query = "Loot", every = 3,
  each = function(loot, me)
    local hero = World:Nearest(me, World:First("Monster") and 1.2 or 200, STANDING)
    if not hero then return end
    local bag = hero.Owner.player.Bag
    bag[loot.item] = bag[loot.item] + 1
    me:Despawn()
  end,
})

World:System("referee", {
  query = "Quest",
  each = function(quest)
    quest.monsters = World:Count("Monster")
    local haveAllFallen = World:First("Agent") and not World:First("Wand")
    if quest.state ~= "on" or quest.monsters > 0 and not haveAllFallen then return end
    quest.state = haveAllFallen and "lost" or "won"
    Commands:Send("end", {}, { delay = SECONDS_TO_CHEER })
  end,
})

local function sendHome(player)
  Players:Move(player, "main", { level = LEVEL, won = World:First("Quest").Quest.state == "won" })
end

Commands:Define("flee", { from = "player", run = function(_, player) sendHome(player) end })
Commands:Define("end", {
  run = function()
    for _, player in ipairs(Players:GetAll()) do sendHome(player) end
  end,
})

Players:OnLeave(function(player) Boards:Submit("xp", player, player.Progress.xp) end)
