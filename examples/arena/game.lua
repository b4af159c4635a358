-- Arena: red against blue, seen from above. There are no commands. Modules ask
-- through AgentInput and Aim, and the systems here and in predicted.lua decide what comes of it.
local bots = require("bots")
local fighters = require("fighters")

local BOTS = { "Ash", "Birch", "Cedar", "Elm", "Fir", "Oak" }

World:Component("Gun", {
  yaw = { type = "float", send = "owner" }, -- degrees from +z towards +x; others have Shape.rotation
  cooldown = { type = "int", send = "owner" }, -- ticks until it can fire again
  firing = { type = "bool", send = "owner" }, -- in this tick
})
World:Component("Score", { kills = "int", deaths = "int" })
World:Component("Scoreboard", { red = "int", blue = "int" })
World:Component("Dead", { seconds = { type = "float", precision = 0.5, send = "owner" } }) -- until the next life
World:Component("Tracer", { ticks = { type = "int", send = "owner" } })
World:Component("Bot")
World:Component("Red") -- a tag for each team, so that a filter can ask for the enemy
World:Component("Blue")

World:OnStart(function()
  World:LoadMap("depot")
  World:Spawn({ NetComponent = { always = true }, Scoreboard = {} })
  for _, name in ipairs(BOTS) do
    fighters.enter(World:Spawn("bot"), name)
  end
end)

Players:OnJoin(function(player)
  fighters.enter(World:Spawn("fighter", { Owner = { player = player } }), player.Player.name)
end)

Players:OnRename(function(player)
  for _, agent, shape in player:Owned("Agent", "Shape") do
    agent.name, shape.label = player.Player.name, player.Player.name
  end
end)

World:System("respawn", { stage = "pre", query = "Dead", each = fighters.respawn })
World:System("think", { stage = "pre", every = 10, query = { "AgentInput", "Position" }, with = "Bot", without = "Dead", each = bots.think })

Events:On("hit", function(hit) fighters.hurt(hit.victim, hit.damage, hit.shooter) end)
