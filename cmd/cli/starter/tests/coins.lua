-- Run these with: tickwire test .
local function heroOf(player)
  for hero in player:Owned("Purse") do return hero end
end

Test("a hero collects the coin that it walks over", function(t)
  local room = t:Room()
  local ann = room:Join("ann")
  local hero = heroOf(ann)
  room.World:Store("items"):Clear()
  hero:Add("Position", { x = 0, y = 0 })
  room.World:Spawn("coin", { Position = { x = 3, y = 0 } })

  room:Send(ann, "move", { x = 1 })
  room:Wait(0.4)
  t:Equal(hero.Purse.coins, 1)
end)
