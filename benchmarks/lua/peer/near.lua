-- C Lua has no World:Near, so this replaces the system that calls it. It sorts the birds into cells, whose lists
-- it keeps from tick to tick, and looks at the nine cells around each bird.
local radius, width = RADIUS, math.floor(SIDE / RADIUS) + 3
local cells, sizes, cellOf = {}, {}, {}
for cell = 1, width * width do cells[cell] = {} end

World:System("gather", { run = function()
  local positions, flocks, floor = Columns.Position, Columns.Flock, math.floor
  for cell = 1, #cells do sizes[cell] = 0 end
  for i = 1, #positions do
    local at = positions[i]
    local cell = (floor(at.y / radius) + 1) * width + floor(at.x / radius) + 2
    local size = sizes[cell] + 1
    cellOf[i], sizes[cell], cells[cell][size] = cell, size, at
  end
  local limit = radius * radius
  for i = 1, #positions do
    local at, home = positions[i], cellOf[i]
    local atX, atY, x, y, size = at.x, at.y, 0.0, 0.0, 0
    for middle = home - width, home + width, width do
      for cell = middle - 1, middle + 1 do
        local others = cells[cell]
        for j = 1, sizes[cell] do
          local there = others[j]
          local dx, dy = there.x - atX, there.y - atY
          if dx * dx + dy * dy <= limit and there ~= at then x, y, size = x + dx, y + dy, size + 1 end
        end
      end
    end
    local flock = flocks[i]
    flock.size = size
    if size > 0 then flock.x, flock.y = x / size, y / size end
  end
end })
