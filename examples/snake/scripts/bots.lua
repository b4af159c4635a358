-- Computer snakes head for the nearest food, and keep out of dead ends.
local board = require("board")
local directions = require("directions")

local bots = {}

local LOOK_AHEAD = 40 -- cells; more makes bots wiser and dearer
local DEAD_END, CRASH = 1000, 2000 -- costs, above any distance

local function nearestFood(x, y)
  local nearest, least = nil, math.huge
  for item, position in World:Store("items"):Query("Position") do
    local distance = math.abs(position.x - x) + math.abs(position.y - y)
    if distance < least then
      nearest, least = item, distance
    end
  end
  return nearest
end

-- The target reads as nil once someone has eaten it.
local function goal(bot, x, y)
  local target = bot.target
  if not target then
    target = nearestFood(x, y)
    bot.target = target
  end
  if not target then return 0, 0 end
  local position = target.Position
  return position.x, position.y
end

-- claims holds the cells that other snakes are about to enter.
function bots.steer(entity, claims)
  local snake, head = entity.Snake, entity.Position
  local x, y, heading = head.x, head.y, snake.heading
  local goalX, goalY = goal(entity.Bot, x, y)
  local ahead, back = directions[heading], directions[heading].opposite
  -- Searching is dear, and a choice matters most where the way ahead is blocked.
  local blocked = not board.isFree(board.cell(x + ahead.x, y + ahead.y))
  local least = math.huge
  for _, name in ipairs(directions.names) do
    if name ~= back then
      local toX, toY = x + directions[name].x, y + directions[name].y
      local cell = board.cell(toX, toY)
      local cost = math.abs(goalX - toX) + math.abs(goalY - toY)
      if claims[-cell] or not board.isFree(cell) then
        cost = CRASH
      elseif blocked and not board.hasRoom(cell, LOOK_AHEAD) then
        cost = cost + DEAD_END
      end
      if cost < least or cost == least and name == heading then
        snake.heading, least = name, cost
      end
    end
  end
end

return bots
