local FIRE = 1 << 3

local function fighterOf(player)
  for fighter in player:Owned("Gun") do return fighter end
end

-- Puts two enemies three tiles apart on a map without bots or walls. A yaw of 0 aims ann's gun at bob.
local function duel(t)
  local room = t:Room()
  for bot in room.World:Query("Bot") do bot:Despawn() end
  room.World:NewMap(64, 64)
  local ann, bob = room:Join("ann"), room:Join("bob")
  room:Tick()
  fighterOf(ann):Add("Position", { x = 10, z = 10 })
  fighterOf(bob):Add("Position", { x = 10, z = 13 })
  room:Wait(1)
  return room, ann, bob
end

Test("five hits kill, and count for the team", function(t)
  local room, ann, bob = duel(t)
  room:Input(ann, { buttons = FIRE })
  room:WaitUntil(function() return fighterOf(bob):Has("Dead") end, 5)
  t:Equal(#room:Heard(ann, "shot"), 5)
  t:Equal(fighterOf(ann).Score, { kills = 1, deaths = 0 })
  t:Equal(room.World:First("Scoreboard").Scoreboard, { red = 1, blue = 0 })
end)

Test("an enemy out of sight is not sent", function(t)
  local room, ann, bob = duel(t)
  t:True(room:Sees(ann, fighterOf(bob)))
  fighterOf(bob).Position.z = 60
  room:Tick()
  t:False(room:Sees(ann, fighterOf(bob)))
end)
