local map = {}
local W = 64
local floor = {} -- the centres of the tiles that are not solid

local function findFloor()
  local tiles = World:Map()
  if not tiles then return end
  for y = 0, W - 1 do
    for x = 0, W - 1 do
      if not tiles:IsSolid(x, y) then floor[#floor + 1] = { x = x + 0.5, y = y + 0.5 } end
    end
  end
end

function map.generate()
  local tiles = World:NewMap(W, W)
  local function fill(x0, y0, x1, y1, solid)
    for y = math.min(y0, y1), math.max(y0, y1) do
      for x = math.min(x0, x1), math.max(x0, x1) do tiles:SetSolid(x, y, solid) end
    end
  end
  fill(0, 0, W - 1, W - 1, true)
  local px, py = 8, 8
  fill(2, 2, 20, 14, false)
  for _ = 1, 18 do
    local x, y, w, h = math.random(7, W - 8), math.random(7, W - 8), math.random(3, 5), math.random(3, 5)
    fill(x - w, y - h, x + w, y + h, false)
    fill(px, py, x, py + 1, false)
    fill(x, py, x + 1, y, false)
    px, py = x, y
  end
  findFloor()
end

function map.randomFloor()
  local at = floor[math.random(#floor)]
  return at.x, at.y
end

World:OnLoad(findFloor)
return map
