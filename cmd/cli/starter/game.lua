-- Each player steers a hero and collects coins. The steering is in predicted.lua.
-- Players see every object that has NetComponent: see the files in assets/.
local field = require("field")

World:Component("Coin", { value = { type = "int", default = 1 } })
World:Component("Purse", { coins = "int" })

World:OnStart(function()
  for _ = 1, 10 do
    World:Spawn("coin", { Position = field.randomPlace() })
  end
end)

-- What a player owns despawns when the player leaves.
Players:OnJoin(function(player)
  World:Spawn("hero", {
    Owner = { player = player },
    Position = field.randomPlace(),
    Shape = { label = player.Player.name },
  })
end)

World:System("collect", {
  query = { "Position", "Purse" },
  each = function(position, purse)
    for _, other in ipairs(World:Near(position, 1)) do
      if other:Has("Coin") then
        purse.coins = purse.coins + other.Coin.value
        other:Despawn()
        World:Spawn("coin", { Position = field.randomPlace() })
      end
    end
  end,
})

-- With this handler, players may change their names.
Players:OnRename(function(player)
  for _, shape in player:Owned("Shape") do shape.label = player.Player.name end
end)
