-- A fighter's life. It keeps its entity, and so its score, from one life to the next.
local fighters = { SPEED = 6 }

local TEAMS = {
  { name = "red", tag = "Red", enemies = { with = "Blue", without = "Dead" } },
  { name = "blue", tag = "Blue", enemies = { with = "Red", without = "Dead" } },
}
local RESPAWN_SECONDS = 3
local SAFE_DISTANCE = 10
local PLACES_TO_TRY = 5
local LEAST_SIDE, AREA_A_FIGHTER = 44, 150

-- The asset makes a fighter dead, so each life begins in the same way.
-- The team is on the fighter, not on its player: a player with a team would see all
-- that the team sees, which in a full room is everyone.
function fighters.enter(fighter, name)
  local id = World:Count("Blue") < World:Count("Red") and 2 or 1
  fighter:Add("Team", { id = id })
  fighter:Add(TEAMS[id].tag)
  fighter.Agent.name = name
  fighter.Shape.label = name
end

-- Returns a filter for the living enemies of a fighter.
function fighters.enemiesOf(fighter)
  return TEAMS[fighter.Team.id].enemies
end

-- Lives begin in a square around the map's middle. It grows with the number of
-- fighters, so a few find each other quickly, and hundreds are not crowded.
local function randomPlace()
  local map = World:Map()
  local side = math.min(map.width - 2, math.max(LEAST_SIDE, math.sqrt(World:Count("Gun") * AREA_A_FIGHTER)))
  local x, z
  repeat
    x, z = map.width / 2 + (math.random() - 0.5) * side, map.height / 2 + (math.random() - 0.5) * side
  until not map:IsSolid(x, z)
  return { x = x, y = 0, z = z }
end

local function safePlace(fighter)
  local place
  for _ = 1, PLACES_TO_TRY do
    place = randomPlace()
    if not World:Nearest(place, SAFE_DISTANCE, fighters.enemiesOf(fighter)) then break end
  end
  return place
end

function fighters.respawn(dead, fighter)
  dead.seconds = dead.seconds - Time.Delta
  if dead.seconds > 0 then return end
  fighter:Remove("Dead")
  fighter:Add("Position", safePlace(fighter))
  fighter.Health.current = fighter.Health.max
  fighter.Collider.response = "slide"
  fighter.Shape.image = TEAMS[fighter.Team.id].name .. ".svg"
end

-- The built-in system "movement" applies the velocity, and slides along walls.
function fighters.walk(input, velocity)
  velocity.x, velocity.z = input.moveX * fighters.SPEED, input.moveY * fighters.SPEED
end

local function kill(victim, killer)
  victim:Add("Dead", { seconds = RESPAWN_SECONDS })
  victim:Remove("Seek")
  victim:Add("Velocity", Vector3.zero)
  victim.Collider.response = "pass"
  victim.Shape.image = "wreck.svg"
  victim.Score.deaths = victim.Score.deaths + 1
  killer.Score.kills = killer.Score.kills + 1
  local board, team = World:First("Scoreboard").Scoreboard, TEAMS[killer.Team.id].name
  board[team] = board[team] + 1
end

function fighters.hurt(victim, damage, attacker)
  local health = victim.Health
  if health.current == 0 then return end -- another shot of this tick has killed it
  health.current = math.max(0, health.current - damage)
  if health.current == 0 then kill(victim, attacker) end
end

return fighters
