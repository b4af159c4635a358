local map, role = require("map"), require("role")
local MONSTERS = 300

local function spawnMonster(level)
  local x, y
  repeat x, y = map.randomFloor() until x > 24 or y > 24
  World:Spawn("monster", {
    Position = { x = x + math.random() * 0.2, y = y + math.random() * 0.2 },
    Health = { current = 10 * level, max = 10 * level }, Seek = { target = World:First("Hero"), speed = 1.5 + level / 2 },
  })
end

local function begin()
  local level = role.level() or 2
  map.generate()
  World:Spawn({ NetComponent = {}, Run = { level = level, left = MONSTERS } })
  for _ = 1, MONSTERS do spawnMonster(level) end
end

Players:OnJoin(function(player)
  player:Add("Progress")
  if role.isLobby() then return end
  if not role.isPractice() then
    if not role.level() then return false, "no such dungeon" end
    if #Players:GetAll() > 4 then return false, "the dungeon is full" end
  end
  player:Add("Bag")
  World:Spawn("hero", { Owner = { player = player }, Position = { x = 6.5, y = 6.5 }, Shape = { label = player.Player.name } })
  if not World:First("Run") then begin() end
end)

local function finish(run, state)
  run.state = state
  local players = {}
  for _, player in ipairs(Players:GetAll()) do
    players[#players + 1] = { identity = player.Player.identity, name = player.Player.name, earned = player.Progress.earned }
  end
  Events:Emit("run_ended", { room = Room.Name, state = state, players = players })
  Commands:Send("close", {}, { delay = 3 })
end

Commands:Define("close", { run = function() Room:Close("the run is over") end })
Commands:Define("surrender", { from = "player", run = function()
  local entity = World:First("Run")
  if not entity or role.isPractice() or entity.Run.state ~= "playing" then return false, "no run to give up" end
  finish(entity.Run, "lost")
end })

World:System("referee", { stage = "post", every = 15, query = "Run", each = function(run)
  run.left = World:Count("Monster")
  if role.isPractice() then
    for _ = run.left + 1, MONSTERS do spawnMonster(run.level) end
    for hero, health in World:Query("Health", "Hero") do health.current = health.max; hero:Remove("Down") end
  elseif run.state == "playing" then
    if run.left == 0 then finish(run, "won")
    elseif World:Count("Hero") > 0 and World:Count("Hero") == World:Count("Down") then finish(run, "lost") end
  end
end })

Commands:Define("ban", { params = { identity = "string" }, run = function(p)
  for _, player in ipairs(Players:GetAll()) do
    if player.Player.identity == p.identity then Players:Kick(player, "banned") end
  end
end })
