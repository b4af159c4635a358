-- Computer fighters set their AgentInput as a module would, so the same rules bind them.
local field = require("field")
local fighters = require("fighters")
local guns = require("guns")

local bots = {}

local AIM_ERROR = 8 -- degrees to either side
local TURN_CHANCE = 0.1

local function yawTo(from, to)
  return math.deg(math.atan(to.x - from.x, to.z - from.z))
end

local function walk(input, yaw)
  input.moveX, input.moveY = math.sin(math.rad(yaw)), math.cos(math.rad(yaw))
end

function bots.think(input, position, bot)
  local enemy = fighters.nearestEnemy(position, bot.Sight.radius, bot.Team.id)
  if enemy then
    input.yaw = yawTo(position, enemy.Position) + (2 * math.random() - 1) * AIM_ERROR
    input.buttons = guns.FIRE
    walk(input, input.yaw + 70) -- circle it, closing in
  else
    if math.random() < TURN_CHANCE then input.yaw = yawTo(position, field.randomPlace()) end
    input.buttons = 0
    walk(input, input.yaw)
  end
end

return bots
