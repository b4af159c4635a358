-- Platformer: gather coins on the way to the goal. The level is maps/meadow.tmx, which opens in Tiled.
-- Each of its objects is spawned from the asset that its class names. All that moves is in predicted.lua.
local hero = require("hero")
require("level") -- coins, bees and the goal

local COLORS = { "#ff8a5c", "#b48cff", "#5ce0c0", "#ff8fc0", "#ffe066", "#7fb5ff" }

World:OnStart(function() World:LoadMap("meadow") end)

Players:OnJoin(function(player)
  local color = COLORS[(World:Count("Hero") % #COLORS) + 1]
  hero.restart(World:Spawn("hero", { Owner = { player = player }, Shape = { color = color, label = player.Player.name } }))
end)

Players:OnRename(function(player)
  for _, shape in player:Owned("Shape", "Hero") do shape.label = player.Player.name end
end)
