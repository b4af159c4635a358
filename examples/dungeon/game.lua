-- Dungeon: heroes meet in a lobby (rooms/main.lua), and each party gets a dungeon of its
-- own (rooms/dungeon.lua). This file has what is the same in both.
local chat = require("chat")

local ROBES = { "#e8554e", "#f2a03d", "#3fb8af", "#5b8def", "#b57bee", "#f277b5" }
local POTION_HEALS = 50

-- These two follow a player from room to room, and from one visit to the next.
World:Component("Progress", { xp = "int", level = { type = "int", default = 1 } }, { profile = true })
World:Component("Bag", {
  gold = { type = "int", send = "owner" },
  potions = { type = "int", default = 1, send = "owner" },
  gems = { type = "int", send = "owner" }, -- each makes bolts stronger
}, { profile = true })

-- The module looks for these in every room.
World:Component("Party", { leader = "entity" })
World:Component("Queued", { since = "double" })
World:Component("Quest", { level = "int", monsters = "int", state = { type = "enum", values = { "on", "won", "lost" } } })
World:Component("Monster", { speed = "float", bite = "int", xp = "int" })

Players:OnJoin(function(player)
  local name = player.Player.name
  World:Spawn("hero", {
    Owner = { player = player },
    Position = { x = 4 + 4 * math.random(), y = 8 + 2 * math.random() },
    Shape = { label = name, color = ROBES[(name:byte() or 0) % #ROBES + 1] },
  })
end)

Players:OnRename(function(player)
  for _, shape in player:Owned("Shape", "Agent") do shape.label = player.Player.name end
end)

Commands:Define("say", {
  from = "player",
  params = { text = { type = "string", maxLength = 120 } },
  run = function(params, player) chat(player.Player.name .. ": " .. params.text) end,
})

Commands:Define("drink", {
  from = "player",
  run = function(_, player)
    if player.Bag.potions == 0 then return false, "You have no potion." end
    for _, health in player:Owned("Health", "Wand") do
      if health.current == health.max then return false, "You are not hurt." end
      health.current = math.min(health.max, health.current + POTION_HEALS)
      player.Bag.potions = player.Bag.potions - 1
    end
  end,
})
