-- Which cells are taken. This is only an index of what the components say:
-- markWalls and survey rebuild it, so a reload loses nothing.
local board = {}

local REACH = 25 -- from the centre to assets/walls/border.json
local WIDTH = 2 * REACH + 1

-- Each cell holds the number of the last survey that found it taken,
-- so that nothing has to be cleared. A wall is taken for ever.
local marks, surveys = {}, 1

-- Numbers the cells from 1.
function board.cell(x, y)
  return (y + REACH) * WIDTH + x + REACH + 1
end

function board.isFree(cell)
  return (marks[cell] or 0) < surveys
end

function board.randomPlace()
  return math.random(1 - REACH, REACH - 1), math.random(1 - REACH, REACH - 1)
end

-- A wall is a path of level and upright stretches.
function board.markWalls()
  for _, shape in World:Store("map"):Query("Shape", "Wall") do
    local p = shape.points
    for i = 1, #p - 3, 2 do
      for x = math.min(p[i], p[i + 2]), math.max(p[i], p[i + 2]) do
        for y = math.min(p[i + 1], p[i + 3]), math.max(p[i + 1], p[i + 3]) do
          marks[board.cell(x, y)] = math.huge
        end
      end
    end
  end
end

-- Marks the cells that bodies will still cover after the next step.
function board.survey()
  surveys = surveys + 1
  for _, snake, shape in World:Query("Snake", "Shape") do
    local points = shape.points
    for i = snake.growth > 0 and 1 or 3, #points, 2 do
      marks[board.cell(points[i], points[i + 1])] = surveys
    end
  end
end

-- Says whether at least this many free cells can be reached from a cell.
function board.hasRoom(start, wanted)
  local seen = {}
  local function explore(cell)
    if seen[-cell] or not board.isFree(cell) then return false end
    seen[-cell] = true -- a negative key keeps the table from growing to the board's size
    wanted = wanted - 1
    return wanted <= 0 or explore(cell + 1) or explore(cell - 1) or explore(cell + WIDTH) or explore(cell - WIDTH)
  end
  return explore(start)
end

return board
