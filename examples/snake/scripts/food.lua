-- Keeps food on the board: more of it for more snakes.
local board = require("board")

local food = {}

local SPARE = 6
local MELON_CHANCE = 0.1

function food.restock()
  local missing = SPARE + World:Count("Snake") - World:Count("Food")
  for _ = 1, missing do
    local x, y = board.randomPlace()
    if board.isFree(board.cell(x, y)) then -- if not, the next step tries again
      World:Spawn(math.random() < MELON_CHANCE and "melon" or "apple", { Position = { x = x, y = y } })
    end
  end
end

return food
