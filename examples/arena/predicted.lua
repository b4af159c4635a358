-- These rules also run on each player's client, for the player's own fighter and shots.
-- So they use only fields that the owner is sent, and leave the damage to game.lua.
local fighters = require("fighters")
local guns = require("guns")

-- These run for every fighter in every tick. They only calculate, so they are
-- compiled: `tickwire check` says so.
World:System("walk", { query = { "AgentInput", "Velocity" }, without = { "Dead", "Seek" }, each = fighters.walk })
World:System("turn", { query = { "AgentInput", "Aim", "Position", "Gun", "Shape" }, without = "Dead", each = guns.turn })
World:System("trigger", { query = { "AgentInput", "Gun" }, without = "Dead", each = guns.trigger })

World:System("fade", { query = "Tracer", each = guns.fade })
World:System("shoot", { query = "Gun", each = guns.shoot })
