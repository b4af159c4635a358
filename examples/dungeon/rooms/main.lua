-- The lobby: a shop, the leaderboard, and two ways into a dungeon, with friends or with strangers.
local chat, dig = require("chat"), require("dig")

local PARTY_SIZE = 4
local POTION_PRICE = 5
local PATIENCE = 5 -- seconds in the queue, after which a smaller group will do

World:OnStart(function()
  dig(16, 15, { Rect.new(2, 2, 12, 10) })
  World:Spawn("prop", { Position = { x = 8, y = 6.5 }, Shape = { image = "rug.svg", size = 6 } })
  World:Spawn("prop", { Position = { x = 10.5, y = 12.8 }, Shape = { image = "gate.svg", size = 2 } })
end)

Players:OnJoin(function(player, _, moved)
  World:Spawn({ NetComponent = { to = "owner" }, Owner = { player = player }, Leaderboard = { board = "xp", size = 5 } })
  if moved and moved.data.won then chat(("%s has cleared depth %d."):format(player.Player.name, moved.data.level)) end
end)

local function partyOf(leader)
  local members = {}
  for player, party in World:Query("Party") do
    if party.leader == leader then table.insert(members, player) end
  end
  return members
end

-- Takes a player out of the queue, and out of its party. A party ends when its leader goes.
local function withdraw(player)
  for _, member in ipairs(partyOf(player)) do member:Remove("Party") end
  player:Remove("Party")
  player:Remove("Queued")
end

-- A dungeon is as hard as the most seasoned of its heroes.
local function embark(players)
  local level = 1
  for _, player in ipairs(players) do
    level = math.max(level, player.Progress.level)
    withdraw(player)
  end
  Rooms:Create("dungeon", { players = players, options = { level = level } })
end

Players:OnDisconnect(function(player) player:Remove("Queued") end)
Players:OnLeave(withdraw)
Commands:Define("withdraw", { from = "player", run = function(_, player) withdraw(player) end })

-- A player starts a party by naming itself as the leader.
Commands:Define("follow", {
  from = "player",
  params = { leader = "entity" },
  run = function(params, player)
    local size = #partyOf(params.leader)
    if size == 0 and params.leader ~= player then return false, "That party is gone." end
    if size == PARTY_SIZE then return false, "That party is full." end
    withdraw(player)
    player:Add("Party", params)
  end,
})

Commands:Define("embark", {
  from = "player",
  run = function(_, player)
    local party = partyOf(player)
    if #party == 0 then return false, "Only a party's leader can do that." end
    embark(party)
  end,
})

Commands:Define("queue", {
  from = "player",
  run = function(_, player)
    withdraw(player)
    player:Add("Queued", { since = Time.Seconds })
  end,
})

-- The longer a player waits, the further from its own the others' levels may be.
World:System("match", {
  query = { "Queued", "Progress" }, every = 15,
  each = function(queued, progress, player)
    local waited, group = (Time.Seconds - queued.since) / PATIENCE, { player }
    for other in World:Query("Queued") do
      if other ~= player and math.abs(other.Progress.level - progress.level) <= 1 + waited then table.insert(group, other) end
      if #group == PARTY_SIZE then return embark(group) end
    end
    if #group > 1 and waited >= 1 then embark(group) end
  end,
})

Commands:Define("buy", {
  from = "player",
  run = function(_, player)
    local bag = player.Bag
    if bag.gold < POTION_PRICE then return false, ("A potion costs %d gold."):format(POTION_PRICE) end
    bag.gold, bag.potions = bag.gold - POTION_PRICE, bag.potions + 1
  end,
})
