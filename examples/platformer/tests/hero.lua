local JUMP = 1 << 0

-- Lets a player in, and waits until its hero stands on the ground.
local function play(t)
  local room = t:Room()
  local ann = room:Join("ann")
  local hero = room.World:First("Hero")
  room:WaitUntil(function() return hero.Touching.below end, 2)
  return room, ann, hero
end

local function jumpHeight(t, buttons)
  local room, ann, hero = play(t)
  local ground = hero.Position.y
  room:Input(ann, { pressed = JUMP, buttons = buttons })
  room:Tick()
  room:WaitUntil(function() return hero.Velocity.y <= 0 end, 2)
  return hero.Position.y - ground
end

Test("holding the key jumps higher than a tap", function(t)
  local held, tapped = jumpHeight(t, JUMP), jumpHeight(t, 0)
  t:True(tapped > 1, "a tap clears one tile")
  t:True(held > 3 and tapped < 2, "only a held key clears three")
end)

Test("a coin scores, and grows again", function(t)
  local room, ann, hero = play(t)
  local coins = room.World:Count("Coin")
  hero:Add("Position", room.World:First("Coin").Position)
  room:Tick()
  t:Equal(hero.Score.points, 1)
  t:Equal(room.World:Count("Coin"), coins - 1)
  room:Leave(ann)
  room:Wait(16)
  t:Equal(room.World:Count("Coin"), coins)
end)
