-- A shot arrives at once. It passes through friends and stops at the first enemy.
local fighters = require("fighters")

local guns = { FIRE = 1 << 3 } -- the bit of EInputButton.Fire in AgentInput

local RANGE = 18
local DAMAGE = 20
local COOLDOWN_TICKS = 10
local BODY_RADIUS = 0.6

function guns.turn(input, aim, position, gun, shape)
  if aim.active then
    gun.yaw = math.deg(math.atan(aim.x - position.x, aim.z - position.z))
  else
    gun.yaw = input.yaw
  end
  shape.rotation = -gun.yaw
end

-- A click that is over within one tick shows only in `pressed`.
function guns.trigger(input, gun)
  gun.cooldown = math.max(0, gun.cooldown - 1)
  if gun.cooldown == 0 and (input.buttons | input.pressed) & guns.FIRE ~= 0 then
    gun.firing, gun.cooldown = true, COOLDOWN_TICKS
  end
end

-- Returns the first enemy on the line from x, z along dx, dz, or nil, and how far the shot flies.
local function trace(x, z, dx, dz, teamId)
  local victim, length = nil, RANGE
  local middle = { x = x + dx * RANGE / 2, y = 0, z = z + dz * RANGE / 2 }
  for _, entity in ipairs(World:Near(middle, RANGE / 2 + BODY_RADIUS)) do
    if fighters.isLivingEnemy(entity, teamId) then
      local position = entity.Position
      local toX, toZ = position.x - x, position.z - z
      local ahead, aside = toX * dx + toZ * dz, toX * dz - toZ * dx
      if ahead >= 0 and ahead < length and math.abs(aside) <= BODY_RADIUS then
        victim, length = entity, ahead
      end
    end
  end
  return victim, length
end

-- A fighter that falls in this tick still gets its shot, so a duel does not go to whoever joined first.
function guns.shoot(gun, shooter)
  if not gun.firing then return end
  gun.firing = false
  local position, yaw = shooter.Position, math.rad(gun.yaw)
  local x, z, dx, dz = position.x, position.z, math.sin(yaw), math.cos(yaw)
  local victim, length = trace(x, z, dx, dz, shooter.Team.id)
  World:Spawn("tracer", { Position = position, Shape = { points = { x, z, x + dx * length, z + dz * length } } })
  if victim then fighters.hurt(victim, DAMAGE, shooter) end
end

function guns.fade(tracer, entity)
  tracer.ticks = tracer.ticks - 1
  if tracer.ticks <= 0 then entity:Despawn() end
end

return guns
