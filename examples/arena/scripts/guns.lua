-- A shot arrives at once. It passes through friends and stops at the first enemy or wall.
local fighters = require("fighters")

local guns = { FIRE = 1 << 3 } -- the bit of EInputButton.Fire in AgentInput

local RANGE = 18
local DAMAGE = 20
local COOLDOWN_TICKS = 10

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

-- A player's shot meets the enemies where that player saw them. Hits count after all have
-- fired, so a duel does not go to whoever joined first.
function guns.shoot(gun, shooter)
  if not gun.firing then return end
  gun.firing = false
  local position, yaw = shooter.Position, math.rad(gun.yaw)
  local way = Vector3.new(math.sin(yaw), 0, math.cos(yaw))
  local enemies, owner = fighters.enemiesOf(shooter), shooter.Owner
  local hit = World:Raycast(position, way, RANGE, { with = enemies.with, without = enemies.without, seenBy = owner and owner.player })
  local stop = hit and hit.position or Vector3.new(position.x, 0, position.z) + way * RANGE
  World:Spawn("tracer", { Owner = owner, Position = position, Shape = { points = { position.x, position.z, stop.x, stop.z } } })
  shooter:Notify("shot")
  if hit and hit.entity.Health then Events:Emit("hit", { victim = hit.entity, damage = DAMAGE, shooter = shooter }) end
end

function guns.fade(tracer, entity)
  tracer.ticks = tracer.ticks - 1
  if tracer.ticks <= 0 then entity:Despawn() end
end

return guns
