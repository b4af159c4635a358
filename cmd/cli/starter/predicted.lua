-- These rules run on the server, and also on each player's client, for the objects that
-- the player owns. So a hero answers its keys at once, however far away the server is.
local field = require("field")

local SPEED = 6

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

-- The built-in system "movement" adds Velocity to Position.
World:System("fence", {
  stage = "post",
  after = { "movement" },
  query = { "Position" },
  with = { "Velocity" },
  each = field.keepInside,
})
