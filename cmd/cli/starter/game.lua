-- Each player steers a hero and collects coins.
-- Players see every object that has NetComponent: see the files in assets/.
local field = require("field")

local SPEED = 6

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

-- Try it: tickwire sim . --players 1 --send '1 1 move {"x": 1, "y": 0}' --dump
Commands:Define("move", {
  from = "player",
  params = {
    x = { type = "float", min = -1, max = 1, default = 0 },
    y = { type = "float", min = -1, max = 1, default = 0 },
  },
  run = function(params, player)
    for _, velocity in player:Owned("Velocity") do
      velocity.x, velocity.y = params.x * SPEED, params.y * SPEED
    end
  end,
})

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

-- The built-in system "movement" adds Velocity to Position.
World:System("fence", {
  stage = "post",
  after = { "movement" },
  query = { "Position" },
  with = { "Velocity" },
  each = field.keepInside,
})
