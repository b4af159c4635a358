-- What all players share: the coins, the bees and the goal.
local hero = require("hero")

local GOAL_POINTS = 10
local REGROW_SECONDS = 15

World:Component("Score", { points = "int" })
World:Component("Coin")
World:Component("Bee")
World:Component("Goal")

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

-- Only the server judges a sting, since a client knows only where a bee was a moment ago.
Events:OnTouch("Hero", "Bee", hero.goToCheckpoint)

Events:OnTouch("Hero", "Goal", function(me)
  me.Score.points = me.Score.points + GOAL_POINTS
  me:Notify("finished", { points = GOAL_POINTS })
  hero.restart(me)
end)
