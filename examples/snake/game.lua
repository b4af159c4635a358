-- Snake for many players. Eat to grow, and run into nothing.
-- To steer, send: turn {"direction": "up"}
local board = require("board")
local directions = require("directions")
local food = require("food")
local snakes = require("snakes")
local step = require("step")

local BOTS = { "Adder", "Boa", "Cobra", "Mamba" }
local TICKS_A_STEP = 3

-- A snake's body is its Shape.points, from tail to head, and its Position is its head.
World:Component("Snake", {
  heading = { type = "enum", values = directions.names },
  turns = { type = "enum[]", values = directions.names, send = "owner" }, -- one is taken each step
  growth = { type = "int", send = "never" }, -- the cells that it has yet to gain
})
World:Component("Score", { current = "int", best = "int" })
World:Component("Bot", { target = { type = "entity", send = "never" } })
World:Component("Food", { value = "int" })
World:Component("Dead")
World:Component("Wall")

World:OnStart(function()
  World:Spawn("floor")
  for _, wall in ipairs({ "border", "north", "south", "east", "west" }) do
    World:Spawn("walls/" .. wall)
  end
  for _, name in ipairs(BOTS) do
    snakes.enter(World:Spawn("bot"), name)
  end
end)

World:OnLoad(board.markWalls)

Players:OnJoin(function(player)
  snakes.enter(World:Spawn("snake", { Owner = { player = player } }), player.Player.name)
end)

Players:OnRename(function(player)
  for _, shape in player:Owned("Shape", "Snake") do shape.label = player.Player.name end
end)

Commands:Define("turn", {
  from = "player",
  params = { direction = { type = "enum", values = directions.names } },
  run = function(params, player)
    for _, snake in player:Owned("Snake") do
      snakes.queueTurn(snake, params.direction)
    end
  end,
})

Commands:Define("respawn", {
  params = { snake = "entity" },
  run = function(params) snakes.revive(params.snake) end,
})

World:System("step", { every = TICKS_A_STEP, run = step })
World:System("restock", { every = TICKS_A_STEP, after = { "step" }, run = food.restock })
