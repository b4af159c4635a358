-- The field is a square around the origin that grows with the number of fighters,
-- so each has about as many neighbours in a full room as in an empty one.
local field = { half = 0 } -- from the middle to an edge; set at the start of every tick

local LEAST_SIZE = 48
local AREA_A_FIGHTER = 250
local SHRINK_SPEED = 1 -- a second; slow, so that the edge sweeps nobody across the field

function field.resize(shape)
  local wanted = math.max(LEAST_SIZE, math.sqrt(World:Count("Gun") * AREA_A_FIGHTER))
  shape.size = math.max(wanted, shape.size - SHRINK_SPEED * Time.Delta)
  field.half = shape.size / 2
end

function field.randomPlace()
  return { x = (2 * math.random() - 1) * field.half, y = 0, z = (2 * math.random() - 1) * field.half }
end

function field.clamp(coordinate)
  return math.max(-field.half, math.min(field.half, coordinate))
end

return field
