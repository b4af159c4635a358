-- Small objects that do not live long: vectors with operators, and particles with methods.
local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector:scaled(factor) return vector(self.x * factor, self.y * factor) end

local Particle = {}
Particle.__index = Particle

function Particle.new(at, velocity, life)
  return setmetatable({ at = at, velocity = velocity, life = life }, Particle)
end

local gravity = vector(0, -0.5)

function Particle:update(delta)
  self.velocity = self.velocity + gravity:scaled(delta)
  self.at = self.at + self.velocity:scaled(delta)
  self.life = self.life - 1
end

return function(seed)
  local particles, sum, ended = {}, 0, 0
  for i = 1, 30 do
    table.insert(particles, Particle.new(vector(seed, 0), vector(i % 7 - 3, i % 5 + 2), i % 10 + 1))
  end
  while #particles > 0 do
    local alive = {}
    for _, particle in ipairs(particles) do
      particle:update(0.25)
      if particle.life > 0 then
        alive[#alive + 1] = particle
      else
        sum, ended = sum + particle.at.x + particle.at.y, ended + 1
      end
    end
    particles = alive
  end
  assert(ended == 30)
  return math.floor(sum * 32)
end
