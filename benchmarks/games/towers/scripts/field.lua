-- The layout of one field: a winding road, and the places of the towers beside it.
local field = { width = 44, height = 28 }

field.road = {
  { x = 0, y = 2 }, { x = 38, y = 2 }, { x = 38, y = 12 }, { x = 4, y = 12 }, { x = 4, y = 22 }, { x = 38, y = 22 },
}

field.towers = {}
local kinds = { "arrow", "frost", "cannon", "arrow", "sniper", "arrow", "cannon" }
for _, y in ipairs({ 7, 17 }) do
  for i, kind in ipairs(kinds) do
    table.insert(field.towers, { kind = kind, x = 4 + 4.2 * i, y = y })
  end
end

return field
