-- These rules also run on each player's client, so a hero answers its keys at once.
require("hero") -- running and jumping

World:Component("Shuttle", { ticks = { type = "int", default = 60 } }) -- for one way

-- Lifts and bees go back and forth. The map gives each its Velocity and its Shuttle.ticks.
-- On a client an `each` would visit only the player's objects, and a hero's lift must turn there too.
World:System("shuttle", {
  run = function()
    for _, shuttle, velocity in World:Query("Shuttle", "Velocity") do
      if Time.Tick > 1 and (Time.Tick - 1) % shuttle.ticks == 0 then velocity.x, velocity.y = -velocity.x, -velocity.y end
    end
  end,
})
