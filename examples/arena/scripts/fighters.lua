-- A fighter's life. It keeps its entity, and so its score, from one life to the next.
local field = require("field")

local fighters = {}

local TEAMS = { { name = "red", color = "tomato" }, { name = "blue", color = "deepskyblue" } }
local SPEED = 6
local RESPAWN_SECONDS = 3
local SAFE_DISTANCE = 10
local PLACES_TO_TRY = 5

local function smallerTeam()
  local sizes = { 0, 0 }
  for _, team in World:Query("Team") do
    sizes[team.id] = sizes[team.id] + 1
  end
  return sizes[2] < sizes[1] and 2 or 1
end

-- The asset makes a fighter dead, so each life begins in the same way.
-- The team is on the fighter, not on its player: a player with a team would see all
-- that the team sees, which in a full room is everyone.
function fighters.enter(fighter, name)
  fighter:Add("Team", { id = smallerTeam() })
  fighter.Agent.name = name
  fighter.Shape.label = name
end

function fighters.isLivingEnemy(entity, teamId)
  local team = entity.Team
  return team ~= nil and team.id ~= teamId and entity.Health.current > 0
end

function fighters.nearestEnemy(place, radius, teamId)
  for _, entity in ipairs(World:Near(place, radius)) do
    if fighters.isLivingEnemy(entity, teamId) then return entity end
  end
end

local function safePlace(teamId)
  local place
  for _ = 1, PLACES_TO_TRY do
    place = field.randomPlace()
    if not fighters.nearestEnemy(place, SAFE_DISTANCE, teamId) then break end
  end
  return place
end

function fighters.respawn(dead, fighter)
  dead.seconds = dead.seconds - Time.Delta
  if dead.seconds > 0 then return end
  local teamId = fighter.Team.id
  fighter:Remove("Dead")
  fighter:Add("Position", safePlace(teamId))
  fighter.Health.current = fighter.Health.max
  fighter.Shape.color = TEAMS[teamId].color
end

-- The built-in system "movement" applies the velocity, which here stops at the edge.
function fighters.walk(input, position, velocity)
  local step = SPEED * Time.Delta
  velocity.x = (field.clamp(position.x + input.moveX * step) - position.x) / Time.Delta
  velocity.z = (field.clamp(position.z + input.moveY * step) - position.z) / Time.Delta
end

local function kill(victim, killer)
  victim:Add("Dead", { seconds = RESPAWN_SECONDS })
  victim:Add("Velocity", Vector3.zero)
  victim.Shape.color = "dimgray"
  victim.Score.deaths = victim.Score.deaths + 1
  killer.Score.kills = killer.Score.kills + 1
  local board, team = World:First("Scoreboard").Scoreboard, TEAMS[killer.Team.id].name
  board[team] = board[team] + 1
end

function fighters.hurt(victim, damage, attacker)
  local health = victim.Health
  health.current = math.max(0, health.current - damage)
  if health.current == 0 then kill(victim, attacker) end
end

return fighters
