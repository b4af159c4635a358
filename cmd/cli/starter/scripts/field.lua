-- The square that the game is played on.
local field = {}

local EDGE = 10

function field.randomPlace()
  return { x = math.random(-EDGE, EDGE), y = math.random(-EDGE, EDGE) }
end

function field.keepInside(position)
  position.x = math.max(-EDGE, math.min(EDGE, position.x))
  position.y = math.max(-EDGE, math.min(EDGE, position.y))
end

return field
