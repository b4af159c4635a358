-- Returns a function that makes a map of rock, and digs a list of Rects out of it.
local ROCK, WALL, TORCH, FLOOR = 1, 2, 3, 4 -- the tiles of maps/stone.tsj, which has four floors

return function(width, height, halls)
  local map = World:NewMap(width, height, { tileset = "stone.tsj" })
  for x = 0, width - 1 do
    for y = 0, height - 1 do map:SetTile(x, y, ROCK) end
  end
  for _, hall in ipairs(halls) do
    for x = hall.xMin, hall.xMax - 1 do
      for y = hall.yMin, hall.yMax - 1 do map:SetTile(x, y, FLOOR + math.max(0, math.random(-8, 3))) end
      if map:IsSolid(x, hall.yMax) then map:SetTile(x, hall.yMax, x % 4 == 0 and TORCH or WALL) end
    end
  end
end
