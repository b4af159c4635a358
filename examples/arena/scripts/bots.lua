-- Computer fighters hunt the nearest enemy, which they hear through walls. Once they see
-- it, they set their AgentInput as a module would, so the same rules bind them.
local fighters = require("fighters")
local guns = require("guns")

local bots = {}

local HEARING = 100
local AIM_ERROR = 8 -- degrees to either side

local function yawOf(x, z)
  return math.deg(math.atan(x, z))
end

local function attack(input, way)
  input.yaw = yawOf(way.x, way.z) + (2 * math.random() - 1) * AIM_ERROR
  input.buttons = guns.FIRE
  local course = math.rad(input.yaw + 70) -- circle it, closing in
  input.moveX, input.moveY = math.sin(course), math.cos(course)
end

function bots.think(input, position, bot)
  input.moveX, input.moveY, input.buttons = 0, 0, 0
  local enemies = fighters.enemiesOf(bot)
  local enemy = World:Nearest(position, HEARING, enemies)
  if not enemy then return bot:Remove("Seek") end
  local way = Vector3.new(enemy.Position.x - position.x, 0, enemy.Position.z - position.z)
  local hit = World:Raycast(position, way, bot.Sight.radius, enemies)
  if hit and hit.entity == enemy then
    bot:Remove("Seek")
    attack(input, way)
  else
    bot:Add("Seek", { target = enemy, speed = fighters.SPEED })
    input.yaw = yawOf(bot.Velocity.x, bot.Velocity.z)
  end
end

return bots
