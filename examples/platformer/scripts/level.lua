-- What all players share: the things that move by themselves, the coins and the goal.
local hero = require("hero")

local GOAL_POINTS = 10
local REGROW_SECONDS = 15

World:Component("Shuttle", { ticks = { type = "int", default = 60 } }) -- for one way
World:Component("Score", { points = "int" })
World:Component("Coin")
World:Component("Goal")

-- Lifts and bees go back and forth. The map gives each its Velocity and its Shuttle.ticks.
World:System("shuttle", {
  query = { "Shuttle", "Velocity" },
  each = function(shuttle, velocity)
    if Time.Tick > 1 and (Time.Tick - 1) % shuttle.ticks == 0 then velocity.x, velocity.y = -velocity.x, -velocity.y end
  end,
})

Commands:Define("regrow", {
  params = { x = "float", y = "float" },
  run = function(place) World:Spawn("coin", { Position = place }) end,
})

Events:OnTouch("Hero", "Coin", function(me, coin)
  me.Score.points = me.Score.points + 1
  me:Notify("scored", { points = 1, at = coin.Position })
  Commands:Send("regrow", { x = coin.Position.x, y = coin.Position.y }, { delay = REGROW_SECONDS })
  coin:Despawn()
end)

Events:OnTouch("Hero", "Goal", function(me)
  me.Score.points = me.Score.points + GOAL_POINTS
  me:Notify("finished", { points = GOAL_POINTS })
  hero.restart(me)
end)
