-- Birds fly across a square, and each finds the centre of its neighbours, of which it has about ten.
-- Places are multiples of 1/32, so floats and doubles agree on who is a neighbour.
local count = Room.Options.entities or 2000
SIDE, RADIUS = math.ceil(math.sqrt(count * 8)), 5.01

World:Component("Heading", { x = "float", y = "float" })
World:Component("Flock", { x = "float", y = "float", size = "int" })

World:OnStart(function()
  local seed = 1
  local function random(limit)
    seed = (seed * 1103515245 + 12345) % 2147483648
    return math.floor(seed / 2147483648 * limit * 32) / 32
  end
  for _ = 1, count do
    World:Spawn({
      Position = { x = random(SIDE), y = random(SIDE) },
      Heading = { x = random(1) - 0.5, y = random(1) - 0.5 },
      Flock = { x = 0, y = 0, size = 0 },
    })
  end
end)

World:System("fly", { query = { "Position", "Heading" }, each = function(at, heading)
  at.x, at.y = (at.x + heading.x) % SIDE, (at.y + heading.y) % SIDE
end })

World:System("gather", { query = { "Position", "Flock" }, each = function(at, flock, bird)
  local x, y, size = 0, 0, 0
  for _, other in ipairs(World:Near(at, RADIUS)) do
    if other ~= bird then
      local there = other.Position
      x, y, size = x + there.x, y + there.y, size + 1
    end
  end
  flock.size = size
  if size > 0 then flock.x, flock.y = x / size - at.x, y / size - at.y end
end })

Commands:Define("check", { run = function()
  local sum, sizes = 0, 0
  for _, flock in World:Query("Flock") do
    assert(flock.x * flock.x + flock.y * flock.y <= RADIUS * RADIUS, "a flock's centre is out of range")
    sum, sizes = sum + (flock.x + RADIUS) + 3 * (flock.y + RADIUS), sizes + flock.size
  end
  assert(sizes % 2 == 0, "a bird is not its neighbour's neighbour")
  print(sum + sizes)
end })
