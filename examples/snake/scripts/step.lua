-- Moves every snake by one cell. All choose before any moves, so no snake is favoured.
local board = require("board")
local bots = require("bots")
local directions = require("directions")
local snakes = require("snakes")

-- Returns the moves, and the move into each cell by the cell's negative number.
local function chooseMoves()
  local moves, claims = {}, {}
  for entity, snake, head in World:Query("Snake", "Position") do
    if not entity:Has("Dead") then
      if entity:Has("Bot") then
        bots.steer(entity, claims)
      elseif #snake.turns > 0 then
        snake.heading = table.remove(snake.turns, 1)
      end
      local way = directions[snake.heading]
      local x, y = head.x + way.x, head.y + way.y
      local cell = board.cell(x, y)
      local move = { entity = entity, x = x, y = y, fatal = not board.isFree(cell) }
      local rival = claims[-cell]
      if rival then
        move.fatal, rival.fatal = true, true
      end
      claims[-cell] = move
      table.insert(moves, move)
    end
  end
  return moves, claims
end

return function()
  board.survey()
  local moves, claims = chooseMoves()
  for _, move in ipairs(moves) do
    if move.fatal then
      snakes.kill(move.entity)
    else
      snakes.advance(move.entity, move.x, move.y)
    end
  end
  for item, position in World:Store("items"):Query("Position") do
    local move = claims[-board.cell(position.x, position.y)]
    if move and not move.fatal then
      snakes.feed(move.entity, item.Food.value)
      item:Despawn()
    end
  end
end
