-- A snake's life. It keeps its entity, and so its best score, from one life to the next.
local board = require("board")
local directions = require("directions")

local snakes = {}

local COLORS = { "limegreen", "deepskyblue", "orange", "violet", "turquoise", "hotpink", "khaki", "slateblue" }
local START_LENGTH = 3
local CLEAR_AHEAD = 5
local RESPAWN_SECONDS = 2
local MAX_TURNS = 3

local function respawnIn(seconds, entity)
  Commands:Send("respawn", { snake = entity }, { delay = seconds })
end

-- The assets make snakes dead, so each life begins in the same way.
function snakes.enter(entity, name)
  entity:Add("Shape", { label = name, color = COLORS[math.random(#COLORS)] })
  respawnIn(0, entity)
end

-- Returns a straight body with free cells ahead of it, or nil.
local function bodyFrom(x, y, way)
  local points = {}
  for length = 1, START_LENGTH + CLEAR_AHEAD do
    if not board.isFree(board.cell(x, y)) then return nil end
    if length <= START_LENGTH then
      table.insert(points, x)
      table.insert(points, y)
    end
    x, y = x + way.x, y + way.y
  end
  return points
end

function snakes.revive(entity)
  board.survey()
  for _ = 1, 20 do
    local heading = directions.names[math.random(4)]
    local x, y = board.randomPlace()
    local points = bodyFrom(x, y, directions[heading])
    if points then
      entity:Remove("Dead")
      entity:Add("Snake", { heading = heading, turns = {}, growth = 0 })
      entity:Add("Position", { x = points[#points - 1], y = points[#points] })
      entity.Shape.points = points
      entity.Score.current = 0
      return
    end
  end
  respawnIn(1, entity) -- the board is crowded
end

function snakes.kill(entity)
  entity:Add("Dead")
  entity.Shape.points = {}
  entity:Notify("died", { score = entity.Score.current })
  respawnIn(RESPAWN_SECONDS, entity)
end

-- Each turn is held against the one before it, so two quick ones make a U-turn
-- and never a reversal. A key that makes no turn is not worth a refusal.
function snakes.queueTurn(snake, direction)
  local turns = snake.turns
  local last = #turns > 0 and turns[#turns] or snake.heading
  if #turns < MAX_TURNS and direction ~= last and direction ~= directions[last].opposite then
    table.insert(turns, direction)
  end
end

function snakes.advance(entity, x, y)
  local snake, position, points = entity.Snake, entity.Position, entity.Shape.points
  position.x, position.y = x, y
  table.insert(points, x)
  table.insert(points, y)
  if snake.growth > 0 then
    snake.growth = snake.growth - 1
  else
    table.remove(points, 1)
    table.remove(points, 1)
  end
end

function snakes.feed(entity, value)
  local snake, score = entity.Snake, entity.Score
  snake.growth = snake.growth + value
  score.current = score.current + value
  score.best = math.max(score.best, score.current)
end

return snakes
