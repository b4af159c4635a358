-- Flocks of boids and the hawks that hunt them, in a sky that wraps at its edges.
local BOIDS = 1000 -- The sky grows with this, so the density stays the same.

local SIZE = math.sqrt(BOIDS * 16)
local HAWKS = math.max(1, BOIDS // 200)

local SPECIES = {
  starling = { sight = 4, space = 2, minSpeed = 4, maxSpeed = 8, color = "lightsteelblue" },
  finch = { sight = 3.5, space = 1.6, minSpeed = 3, maxSpeed = 7, color = "gold" },
  swift = { sight = 5, space = 2.4, minSpeed = 6, maxSpeed = 10, color = "mediumaquamarine" },
}
local NAMES = { "starling", "finch", "swift" }
local WEIGHTS = { separation = 14, alignment = 1.5, cohesion = 1.2, fear = 40 }
local HAWK = { sight = 12, reach = 0.8, minSpeed = 4, maxSpeed = 11, thrust = 25, rest = 3 }

World:Component("Boid", { species = { type = "enum", values = NAMES } })
World:Component("Hawk", { prey = "entity", rest = { type = "float", send = "never" }, caught = "int" })

local function vector(v)
  return Vector2.new(v.x, v.y)
end

local function randomHeading()
  local angle = math.random() * 2 * math.pi
  return Vector2.new(math.cos(angle), math.sin(angle))
end

local function randomPlace()
  return Vector2.new(math.random() * SIZE, math.random() * SIZE)
end

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

-- Applies a force for one tick, and keeps the speed within the flier's limits.
local function steer(velocity, force, limits)
  local wanted = vector(velocity) + force * Time.Delta
  wanted = wanted.normalized * clamp(wanted.magnitude, limits.minSpeed, limits.maxSpeed)
  velocity.x, velocity.y = wanted.x, wanted.y
end

local function spawnBoid(species, place, heading)
  local info = SPECIES[species]
  World:Spawn("boid", {
    Position = place,
    Velocity = heading * info.minSpeed,
    Shape = { color = info.color },
    Boid = { species = species },
  })
end

World:OnStart(function()
  -- The boids start in small flocks, as they will fly later.
  local species, centre, heading
  for i = 0, BOIDS - 1 do
    if i % 20 == 0 then
      species, centre, heading = NAMES[i // 20 % #NAMES + 1], randomPlace(), randomHeading()
    end
    spawnBoid(species, centre + randomHeading() * (math.sqrt(math.random()) * 4), heading)
  end
  for _ = 1, HAWKS do
    World:Spawn("hawk", { Position = randomPlace(), Velocity = randomHeading() * HAWK.minSpeed })
  end
end)

World:System("flock", {
  query = { "Boid", "Position", "Velocity" },
  each = function(boid, position, velocity, entity)
    local info = SPECIES[boid.species]
    local here = vector(position)
    local separation, heading, centre, fear = Vector2.zero, Vector2.zero, Vector2.zero, Vector2.zero
    local mates = 0

    for _, other in ipairs(World:Near(position, info.sight)) do
      if other ~= entity then
        local there = vector(other.Position)
        local away = here - there
        if other.Hawk then
          fear = fear + away.normalized
        elseif other.Boid then
          local distance = away.magnitude
          if distance > 0 and distance < info.space then
            separation = separation + away / (distance * distance)
          end
          if other.Boid.species == boid.species then
            heading = heading + vector(other.Velocity)
            centre = centre + there
            mates = mates + 1
          end
        end
      end
    end

    local force = separation * WEIGHTS.separation + fear * WEIGHTS.fear
    if mates > 0 then
      force = force + (heading / mates - vector(velocity)) * WEIGHTS.alignment
      force = force + (centre / mates - here) * WEIGHTS.cohesion
    end
    steer(velocity, force, info)
  end,
})

local function nearestBoid(position, radius)
  for _, other in ipairs(World:Near(position, radius)) do
    if other:Has("Boid") then return other end
  end
end

World:System("hunt", {
  query = { "Hawk", "Position", "Velocity" },
  each = function(hawk, position, velocity, entity)
    if hawk.rest > 0 then
      hawk.rest = hawk.rest - Time.Delta
      steer(velocity, vector(velocity) * -1, HAWK)
      return
    end
    local prey = hawk.prey or nearestBoid(position, HAWK.sight)
    if not prey then return end

    local toward = vector(prey.Position) - vector(position)
    if toward.magnitude < HAWK.reach then
      -- Another boid hatches somewhere, so the flock never dwindles.
      spawnBoid(prey.Boid.species, randomPlace(), randomHeading())
      prey:Despawn()
      hawk.caught = hawk.caught + 1
      hawk.rest = HAWK.rest
      entity:Notify("caught", { total = hawk.caught })
    elseif toward.magnitude > HAWK.sight then
      hawk.prey = nil
    else
      hawk.prey = prey
      steer(velocity, toward.normalized * HAWK.thrust, HAWK)
    end
  end,
})

World:System("wrap", {
  query = "Position",
  stage = "post",
  after = "movement",
  each = function(position)
    position.x = position.x % SIZE
    position.y = position.y % SIZE
  end,
})
